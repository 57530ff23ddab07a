// One sandbox, as builtins see it: allocation, errors, and ways to hand work to the dispatch loop.
#pragma once

#include <new>

#include "vm/heap.h"
#include "vm/host.h"

namespace cloche {

namespace snapshot {
class MachineImage;
}

// What fills one {} of a message. A Type gives its name, and a Value its repr.
class MessagePart {
 public:
  MessagePart(std::string_view text) : text_(text) {}
  MessagePart(const char* text) : text_(text) {}
  MessagePart(const Str* text) : text_(text->view()) {}
  MessagePart(const Str& text) : text_(text.view()) {}
  MessagePart(const Type& type);
  MessagePart(Value value) : value_(value) {}
  template <class T>
    requires std::is_integral_v<T>
  MessagePart(T number) : number_(static_cast<int64_t>(number)), is_number_(true) {}

  Status write(Vm& vm, Text& out) const;

 private:
  std::string_view text_;
  Value value_;
  int64_t number_ = 0;
  bool is_number_ = false;
};

// What to do with what a resumed generator yields or returns.
enum class Resumption : uint8_t {
  Send,           // its return raises StopIteration
  Throw,          // the same, but `value` is an exception to raise in it
  NextOrDefault,  // sends None, and its return gives `value`
};

// Native work that follows a call of guest code. It waits on the VM's stack as plain values.
struct Sequel {
  enum class Kind : uint8_t {
    CheckResult,    // of a special method: the ResultCheck, self
    TryNextMethod,  // of an operator, after NotImplemented: its progress, left, right
    RetryBuiltin,   // with a converted argument: the builtin, its arguments, the position
    WrapPayload,    // in an instance: the class
    Initialize,     // what __new__ gave: the class, the arguments, the keywords' names
    KeepInstance,   // after __init__: the instance
    Discard,        // the result, for None
  };

  Kind kind;
  Value first = Value::none();
  Value second = Value::none();
  Value third = Value::none();
};

class Vm {
 public:
  // How far native code may recurse through guest data before RecursionError.
#ifdef __wasm__
  // Most of a frame is on JavaScript's stack, which cannot be measured. A worker's has 500 KB.
  static constexpr uint32_t kMaxNativeDepth = 1000;
  static constexpr uintptr_t kMaxNativeStack = 112 << 10;
#else
  static constexpr uint32_t kMaxNativeDepth = 4000;
  static constexpr uintptr_t kMaxNativeStack = 256 << 10;
#endif

  // `host` is null while the library is being built.
  Vm(const Library& library, Host* host) : library_(library), host_(host) {
    meter_.set_alarm(attention_);
  }

  Meter& meter() { return meter_; }
  Heap& heap() { return heap_; }
  const Library& library() const { return library_; }
  Host* host() const { return host_; }
  Status charge(uint64_t steps = 1) { return meter_.charge(steps); }
  Status charge_bytes(uint64_t bytes) { return meter_.charge_bytes(bytes); }
  Status write(Stream stream, std::string_view text) {
    return host_ != nullptr ? host_->write(stream, text) : Status{};
  }

  // A T with every field zero, followed by `extra_bytes` that are not initialised.
  template <class T>
  [[gnu::always_inline]] Result<T*> make(size_t extra_bytes = 0) {
    static_assert(std::is_trivially_destructible_v<T>);
    Object* object = heap_.allocate(T::kKind, sizeof(T) + extra_bytes);
    if (object == nullptr) [[unlikely]]
      return Failure{};
    std::memset(static_cast<void*>(object + 1), 0, sizeof(T) - sizeof(Object));
    T* made = static_cast<T*>(object);
    if constexpr (T::kKind == Kind::Native) made->spec = &T::kType;
    return made;
  }

  // --- Types and the library ---

  Type& type(const TypeSpec& spec) const {
    Type* built = __atomic_load_n(&spec.built, __ATOMIC_ACQUIRE);
    return built != nullptr ? *built : build_type(library_, spec);
  }
  Type& type(CoreType core) const { return type(*library_.core_types[static_cast<size_t>(core)]); }
  Type& type(Exc exception) const {
    return type(library_.exceptions[static_cast<size_t>(exception)]);
  }
  Type& type_of(Value value) const;
  Result<Value> resolve(const LibraryName& name);

  // What id() gives: a number given on first use.
  uint32_t serial_of(Object& object);
  // Makes serial_of() give the number that `frozen` had in the process that saved this sandbox.
  Status keep_serial(const Object& frozen, uint32_t serial);
  // This sandbox's own dict for state about a frozen object: a module's assigned attributes, say.
  // find_overlay() is null where there is none yet.
  Result<Dict*> overlay(const Object& frozen);
  Dict* find_overlay(const Object& frozen);

  // Native state that lives as long as the sandbox and holds no heap values, such as a cache. It
  // is made on first use from the Meter, and is no part of a snapshot.
  template <class T>
  Result<T*> extension() {
    constexpr auto kDestroy = [](void* object) { static_cast<T*>(object)->~T(); };
    static constexpr ExtensionType kExtensionType{
        sizeof(T), [](void* place, Meter& meter) { new (place) T(meter); }, kDestroy};
    return static_cast<T*>(TRY(find_extension(kExtensionType)));
  }

  // --- Raising ---

  template <class... Parts>
  [[gnu::cold]] Failure raise(Exc type, std::string_view message, const Parts&... parts) {
    return raise_formatted(this->type(type), message, {MessagePart(parts)...});
  }
  // For an exception class of the library, such as "json.JSONDecodeError"_library.
  template <class... Parts>
  [[gnu::cold]] Failure raise(const LibraryName& type, std::string_view message,
                              const Parts&... parts) {
    return raise_formatted(*TRY(resolve_type(type)), message, {MessagePart(parts)...});
  }
  Failure raise_with(Exc type, std::initializer_list<Value> args);
  // `exception` must be one. Sets its context.
  Failure raise(Instance& exception);
  Failure raise_key_error(Value key, Value container = {});
  // Adds advice to the exception just raised.
  Failure hint(std::string_view advice);
  Result<Str*> format_message(std::string_view message, std::initializer_list<MessagePart> parts);
  // Raises TypeError when `object` belongs to the library.
  Status check_writable(const Object& object) {
    return object.frozen() ? raise_frozen(object) : Status{};
  }

  // After a failure: the exception raised, or null for a stop or a need for guest code.
  Instance* raised() const { return meter_.stopped() == Stop::None ? raised_ : nullptr; }
  // After a failure: clears the exception and gives true if it is a `type`.
  bool catch_exception(Exc type);
  // The exception that an `except` block is handling, or None.
  Value handled() const;

  // --- Guest code ---

  // Gives up, before any effect, so that the builtin's or_else() function does the job.
  Failure needs_guest() { return needs_conversion({}, nullptr); }
  // The same for a builtin with or_else(). Any other builtin that has `argument` among its
  // arguments is called again with converter(argument, context) in its place.
  Failure needs_conversion(Value argument, const LibraryName* converter,
                           Value context = Value::none());
  // After a failure: whether it was one of those two.
  bool wants_guest() const { return meter_.stopped() == Stop::None && raised_ == nullptr; }

  // Ends the builtin with a call: what that returns or raises is the builtin's result.
  Outcome defer(Value callee, std::initializer_list<Value> arguments);
  Outcome defer(const LibraryName& callee, std::initializer_list<Value> arguments);
  // callee(*first, *rest, **keywords)
  Outcome defer(Value callee, std::initializer_list<Value> first, Values rest,
                const Dict* keywords = nullptr);
  // Ends the builtin by resuming a generator: what that yields is the builtin's result.
  Outcome resume(Generator& generator, Resumption how, Value value);
  // Ends the builtin and Machine::run(). The host's reply is the builtin's result.
  Outcome suspend() {
    request_.sequels.clear();
    return Outcome(Outcome::State::Suspended);
  }
  // What `sequel` makes of the value of `outcome`, now or once that exists.
  Outcome then(Outcome outcome, const Sequel& sequel);
  // The value of an outcome that has one now; otherwise needs_guest().
  Result<Value> immediate(Outcome outcome) {
    if (outcome.done()) return outcome.value();
    return outcome.failed() ? Failure{} : needs_guest();
  }

  // Held by native code for each level that it recurses: `auto level = TRY(vm.descend(...))`.
  class Level {
   public:
    Level() = default;
    explicit Level(uint32_t& depth) : depth_(&depth) { ++depth; }
    Level(Level&& other) noexcept : depth_(std::exchange(other.depth_, nullptr)) {}
    ~Level() {
      if (depth_ != nullptr) --*depth_;
    }

   private:
    uint32_t* depth_ = nullptr;
  };
  // Charges a step. `doing` ends the RecursionError's message, as in " in comparison".
  Result<Level> descend(const char* doing) {
    auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
    if (native_depth_ == 0) native_floor_ = here > kMaxNativeStack ? here - kMaxNativeStack : 0;
    if (native_depth_ >= kMaxNativeDepth || here < native_floor_) [[unlikely]]
      return raise(Exc::RecursionError, "maximum recursion depth exceeded{}", doing);
    TRY(charge());
    return Level(native_depth_);
  }

  // --- Caches ---

  // Changes whenever a class does.
  uint64_t epoch() const { return epoch_; }
  // Drops every inline cache, link to a global and cached special method.
  void forget_caches();

  uint32_t recursion_limit = 1000;
  uint32_t highest_recursion_limit = 100000;
  // The containers whose repr() is under way, natively or in the prelude, for "[...]".
  Buffer<Value> being_printed;
  // Each list whose items are on loan, followed by its borrower. See loans.h.
  Buffer<List*> loans;

 protected:
  struct ExtensionType {
    size_t size;
    void (*construct)(void*, Meter&);
    void (*destroy)(void*);
  };
  struct Extension;

  // What a Deferred or Resuming outcome asked for.
  struct Request {
    Vec<Value, 8> values;  // the callee or generator, and then its arguments
    const Dict* keywords = nullptr;
    Resumption how = Resumption::Send;
    Vec<Sequel, 2> sequels;  // the first to run comes first
  };
  // What needs_conversion() asked for.
  struct Conversion {
    Value argument;
    const LibraryName* converter = nullptr;
    Value context;
    int position = -1;  // among the builtin's parameters, when the binder asked
  };

  friend class snapshot::MachineImage;
  friend Outcome recover_builtin(Vm& vm, const Builtin& builtin, Value* arguments);
  friend Failure blame_argument(Vm& vm, size_t position);
  friend Status freeze(Vm& vm, Value root);
  friend void number_from(Vm& vm, std::string_view name);

  ~Vm();
  Result<void*> find_extension(const ExtensionType& type);
  Result<Type*> resolve_type(const LibraryName& name);
  Failure raise_formatted(Type& type, std::string_view message,
                          std::initializer_list<MessagePart> parts);
  Failure raise_frozen(const Object& object);
  uint32_t former_serial(const Object& frozen);

  Meter meter_;
  bool attention_ = false;  // the loop has something to do at its next safe point
  Heap heap_{meter_, attention_};
  const Library& library_;
  Host* host_;
  Instance* raised_ = nullptr;
  Value handled_ = Value::none();
  // The innermost running generator whose resumer is handling an exception.
  Generator* inside_handler_ = nullptr;
  Request request_{.values = Vec<Value, 8>(meter_), .sequels = Vec<Sequel, 2>(meter_)};
  Conversion conversion_;
  Dict* overlays_ = nullptr;
  // From keep_serial(): each object's number, and None under each of those numbers.
  Dict* former_serials_ = nullptr;
  CodeState* warm_states_ = nullptr;  // those with anything cached
  Extension* extensions_ = nullptr;
  uint64_t epoch_ = 1;
  uint32_t next_serial_ = 1;
  uint32_t native_depth_ = 0;
  uintptr_t native_floor_ = 0;
};

inline Value Type::slot(Vm& vm, Slot which) const {
  Value known = slots_[static_cast<size_t>(which)];
  return frozen() || (epoch_ == vm.epoch() && !known.is_missing()) ? known : find_slot(vm, which);
}

// Whether `value` is an instance of `type` or a subclass, with no __instancecheck__.
inline bool has_type(const Vm& vm, Value value, const Type& type) {
  return vm.type_of(value).inherits(type);
}

}  // namespace cloche
