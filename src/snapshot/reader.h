// Bytes from anyone to a sandbox's objects.
#pragma once

#include "snapshot/format.h"
#include "vm/set.h"
#include "vm/vm.h"

namespace cloche::snapshot {

// An object whose fields come after its head.
struct Shell {
  Object* object;
  uint32_t count;  // what its head said: of a function's cells, say
  Kind kind;
};

// Pass it the roots, as to any visitor, and then call finish(). Until that has succeeded the
// objects may lack their fields, and until a Checker has passed them they may be unsound. After a
// failure the sandbox is good only for destroying.
class Reader final : public Archive {
 public:
  Reader(Vm& vm, std::string_view bytes, Purpose purpose)
      : Archive(true), vm_(vm), purpose_(purpose), at_(bytes.data()), end_(at_ + bytes.size()) {}

  // Of things that each take a byte or more.
  uint32_t count();
  std::string_view text();
  // Reads all that the roots lead to.
  Status finish();
  // Those that are more than plain containers.
  std::span<const Shell> to_check() const { return to_check_.span(); }

  // For bookkeeping of a few words for each object. Since the objects count toward the memory
  // limit, this need not, and so whatever a session can hold can be loaded under the same limit.
  Meter& scratch() { return scratch_; }

  // The first complaint is kept.
  Failure fail(std::string_view complaint);
  bool has_failed() const { return !fault_.empty() || vm_.meter().stopped() != Stop::None; }
  std::string_view fault() const { return fault_; }
  // The name that the library lacks, if that is the fault.
  std::string_view unknown_name() const { return unknown_name_; }

 private:
  uint64_t number(uint64_t known, uint64_t most) override;
  double real(double known) override;
  Value value(Value known, Presence presence) override;
  Object* object(const Object* known, IsFit is_fit, Presence presence) override;
  void size(BufferStorage& buffer, size_t item_size) override;
  void bytes(std::span<char> content) override;

  uint64_t next_number() {
    if (at_ != end_ && static_cast<uint8_t>(*at_) < 0x80) [[likely]]
      return static_cast<uint8_t>(*at_++);
    return next_long_number();
  }
  uint64_t next_long_number();
  std::string_view take(uint64_t size);
  Failure fail_to_find(std::string_view name);
  template <class T>
  Result<T*> read_object() {
    Object* found = object(nullptr, T::template is_a<T>, Presence::Required);
    return found != nullptr ? Result<T*>(static_cast<T*>(found)) : Failure{};
  }

  // Any kind of object may come from read_any(), and only what scripts can hold from the other two.
  Result<Value> read_any();
  Result<Value> read_maybe();
  Result<Value> read_value();
  Result<Value> read_tagged(uint64_t tag);
  Result<Object*> read_numbered();
  Result<Object*> read_head(Tag tag);
  Result<Object*> enlist(Result<Object*> object);
  template <class T>
  Result<Object*> make_shell(uint32_t count = 0, size_t extra_bytes = 0);
  Result<Object*> add_shell(Object* object, uint32_t count);
  Result<Str*> read_str(uint64_t size);
  Result<Object*> read_big_int();
  Result<Object*> read_shared_text(Kind kind);
  Result<Object*> read_named();
  Result<Object*> read_named_str();
  Result<Object*> read_native_head();

  Status read_body(const Shell& shell);
  Status read_values(std::span<Value> values);
  Result<int64_t> read_hash(Value key);
  Status read_dict(Dict& dict);
  Status read_set(AnySet& set);
  Status read_instance(Instance& instance, uint32_t count);

  Vm& vm_;
  Purpose purpose_;
  Meter scratch_;
  const char* at_;
  const char* end_;
  Vec<Object*, 128> objects_{scratch_};
  Vec<Shell, 64> shells_{scratch_};  // from `filled_` on, they await their bodies
  size_t filled_ = 0;
  Vec<Shell, 32> to_check_{scratch_};
  Vec<const TypeSpec*, 16> types_{scratch_};
  std::string_view fault_;
  std::string_view unknown_name_;
};

}  // namespace cloche::snapshot
