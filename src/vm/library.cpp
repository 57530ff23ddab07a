// Builds the library's types and modules, once per process.
#include "vm/library.h"

#include <mutex>

#include "compiler/compiler.h"
#include "vm/internal.h"
#include "vm/machine.h"

namespace cloche {
namespace {

std::recursive_mutex library_mutex;
const ModuleSpec* latest_built = nullptr;

// --- Members ---

Outcome iterator_next(Vm& vm, Value self) {
  Value iterator = unwrap(self);
  if (iterator.is<Generator>() || is_native_iterator(iterator)) {
    return next_item(vm, iterator, Value::missing());
  }
  return vm.raise(Exc::TypeError, "'{}' object is not an iterator", vm.type_of(self));
}

constexpr Member kIteratorMembers[] = {
    method<itself>("__iter__(self, /)"),
    method<iterator_next>("__next__(self, /)"),
};

constexpr Member kGenericMembers[] = {
    in_prelude(Member::Role::ClassMethod, "__class_getitem__(cls, item, /)",
               "_prelude.generic.alias"_library),
};

constexpr Member kDerivedNew{Member::Role::Function, "__new__(cls, /, *args, **kwargs)",
                             derived_new, 3};

std::string_view last_part(std::string_view path) { return path.substr(path.rfind('.') + 1); }

// Where members go: a type's dict or a module's.
class Namespace {
 public:
  Namespace(Vm& vm, Dict& dict, Type* owner, Str* module)
      : vm_(vm), dict_(dict), owner_(owner), module_(module) {}

  Status add(Members members) {
    for (const Member& member : std::span(members.data, members.size)) TRY(add(member));
    return {};
  }

 private:
  Status define(std::string_view name, Value value) {
    return dict_.set(vm_, TRY(Str::make(vm_, name)), value);
  }

  Result<Builtin*> builtin(const Member& member) {
    Builtin* made = TRY(make_builtin(vm_, member));
    made->owner = owner_;
    made->module = module_;
    uint32_t scope = (owner_ != nullptr ? owner_->name : module_)->hash();
    made->serial = (scope * 31 + made->name->hash()) | 1U << 31;
    return made;
  }

  Status add(const Member& member) {
    switch (member.role) {
      case Member::Role::Include:
        return add(*member.included);
      case Member::Role::Unexported:
        return {};
      case Member::Role::Type:
        return define(member.signature.empty() ? last_part(member.type->name) : member.signature,
                      &vm_.type(*member.type));
      case Member::Role::Constant:
        if (member.leaf == nullptr) return define(member.signature, Value::none());
        return define(member.signature, TRY(vm_.immediate(member.leaf(vm_, nullptr, Builtin{}))));
      case Member::Role::Setter: {
        Builtin* setter = TRY(builtin(member));
        dict_.get(*setter->name).as<Builtin>()->setter = setter;
        return {};
      }
      case Member::Role::Constructor:
        owner_->constructor = TRY(builtin(member));
        return dict_.find(*"__new__"_s) == nullptr ? add(kDerivedNew) : Status{};
      default: {
        Builtin* made = TRY(builtin(member));
        return dict_.set(vm_, made->name, made);
      }
    }
  }

  Vm& vm_;
  Dict& dict_;
  Type* owner_;
  Str* module_;
};

// --- Types and native modules ---

// Builds what constant tables describe. Types refer to each other, so none is published until the
// outermost one is complete.
class TableBuilder {
 public:
  static TableBuilder& instance(const Library& library) {
    alignas(TableBuilder) static std::byte storage[sizeof(TableBuilder)];
    static auto* const kBuilder = new (storage) TableBuilder(library);
    return *kBuilder;
  }

  Type& type(const TypeSpec& spec) {
    if (spec.built != nullptr) return *spec.built;
    for (Type* begun : unfinished_) {
      if (begun->spec == &spec) return *begun;
    }
    ++depth_;
    Result<Type*> built = build(spec);
    CLOCHE_CHECK(built.ok());
    if (--depth_ == 0) publish();
    return *built.take();
  }

  Result<Module*> module(const ModuleSpec& spec) {
    Module* module = TRY(vm_.make<Module>());
    module->name = TRY(Str::make(vm_, spec.name));
    module->dict = module->globals = TRY(Dict::make(vm_, spec.members.size + 1));
    TRY(module->dict->set(vm_, "__name__"_s, module->name));
    TRY(Namespace(vm_, *module->dict, nullptr, module->name).add(spec.members));
    number_from(vm_, spec.name);
    TRY(freeze(vm_, module));
    return module;
  }

 private:
  // Enough for every table, so that asking for a builtin type cannot fail.
  static constexpr size_t kRegionBytes = 2 << 20;

  explicit TableBuilder(const Library& library) : vm_(library, nullptr) {
    alignas(16) static std::byte region[kRegionBytes];
    vm_.heap().use_region(region);
  }

  const TypeSpec& core(CoreType which) const {
    return *vm_.library().core_types[static_cast<size_t>(which)];
  }

  // The order in which a type with up to two bases, of single inheritance each, searches them.
  static Status list_ancestors(Values bases, Vec<Value, 8>& ancestors) {
    const Type* last = bases.empty() ? nullptr : bases.back().as<Type>();
    for (Value base : bases) {
      for (Value ancestor : base.as<Type>()->mro->items()) {
        if (base == last || !last->inherits(*ancestor.as<Type>())) TRY(ancestors.push(ancestor));
      }
    }
    return {};
  }

  Result<Type*> build(const TypeSpec& spec) {
    const TypeSpec& root = core(CoreType::Object);
    Vec<Value, 2> bases(vm_.meter());
    if (&spec != &root) TRY(bases.push(&type(spec.base != nullptr ? *spec.base : root)));
    if (spec.second_base != nullptr) TRY(bases.push(&type(*spec.second_base)));
    // Building a base may have built this type.
    for (Type* begun : unfinished_) {
      if (begun->spec == &spec) return begun;
    }
    Vec<Value, 8> ancestors(vm_.meter());
    TRY(list_ancestors(bases.span(), ancestors));
    Type placeholder{};
    Type* made = TRY(Type::make(vm_, placeholder, *TRY(Str::make(vm_, last_part(spec.name))),
                                *TRY(Tuple::make(vm_, bases.span())), ancestors.span(),
                                *TRY(Dict::make(vm_, spec.members.size + 2)), placeholder));
    made->spec = &spec;
    made->serial = hash_text(spec.name) | 1U << 31;
    made->layout = made;
    made->instances_have_dict = &spec == &vm_.library().exceptions[0];
    if (!bases.empty()) {
      const Type& base = *bases[0].as<Type>();
      made->instances_have_dict |= base.instances_have_dict;
      if (base.spec != &root && spec.layout.trace == nullptr) made->layout = base.layout;
    }
    TRY(unfinished_.push(made));
    made->metatype = &type(core(CoreType::Type));
    TRY(add_members(spec, *made));
    return made;
  }

  Status add_members(const TypeSpec& spec, Type& made) {
    Value doc = Value::none();
    if (!spec.doc.empty()) doc = TRY(Str::make(vm_, spec.doc));
    TRY(made.dict->set(vm_, "__doc__"_s, doc));
    Namespace names(vm_, *made.dict, &made, nullptr);
    if (spec.is_iterator || spec.layout.next != nullptr) TRY(names.add(kIteratorMembers));
    if (spec.is_generic) TRY(names.add(kGenericMembers));
    return names.add(spec.members);
  }

  void publish() {
    for (Type* type : unfinished_) {
      number_from(vm_, type->spec->name);
      CLOCHE_CHECK(freeze(vm_, type).ok() && freeze(vm_, type->constructor).ok());
    }
    for (Type* type : unfinished_) __atomic_store_n(&type->spec->built, type, __ATOMIC_RELEASE);
    unfinished_.clear();
  }

  Machine vm_;
  Vec<Type*, 128> unfinished_{vm_.meter()};
  int depth_ = 0;
};

// --- Modules written in Python ---

// The sandbox that ran a module's body. It is kept for ever, since the module lives in its heap.
struct SourceBuilder {
  Machine vm;
  const ModuleSpec* spec;
  SourceBuilder* next;
};
SourceBuilder* running_builders = nullptr;
SourceBuilder* finished_builders = nullptr;

bool is_private(std::string_view name) { return name.starts_with('_') && !name.ends_with("__"); }

Result<Dict*> public_names(Vm& vm, Dict& globals) {
  Dict* names = TRY(Dict::make(vm));
  Value listed = globals.get(*"__all__"_s);
  for (const Dict::Entry& entry : globals) {
    std::string_view name = entry.key.as<Str>()->view();
    bool is_special = name.starts_with("__") && name != "__annotate__" && name != "__getattr__";
    if (!is_private(name) && (is_special || (listed.is_empty() && !name.starts_with('_')))) {
      TRY(names->set(vm, entry.key, entry.value));
    }
  }
  if (listed.is_empty()) return names;
  // A listed name that is not defined comes from the module's __getattr__.
  for (Value name : items_of(TRY(drain(vm, listed)))) {
    if (Dict::Entry* entry = TRY(globals.find(vm, name))) TRY(names->set(vm, name, entry->value));
  }
  return names;
}

Result<Module*> run_module(Machine& vm, const ModuleSpec& spec) {
  number_from(vm, spec.name);
  Module* module = TRY(vm.make<Module>());
  module->name = TRY(Str::make(vm, spec.name));
  module->globals = TRY(Dict::make(vm));
  TRY(module->globals->set(vm, "__name__"_s, module->name));
  CompileOptions options{.mode = CompileMode::Module, .drops_function_annotations = true};
  Function* body = TRY(load_source(vm, spec.source, options, *module->globals,
                                   {.filename = spec.name, .is_library = true}));
  // A builder is never paced, so it never collects and needs no roots.
  TRY(vm.start(body));
  if (vm.run() != Halt::Finished) return Failure{};
  module->dict = is_private(spec.name) ? module->globals : TRY(public_names(vm, *module->globals));
  TRY(freeze(vm, module));
  return module;
}

Failure report_failure(Vm& vm, Vm& builder, const ModuleSpec& spec) {
  Instance* error = builder.raised();
  if (error == nullptr) return vm.meter().stop(Stop::Memory);
  Text text(vm.meter());
  const ExceptionState& state = *exception_state(error);
  for (Traceback* at = state.traceback; at != nullptr; at = at->next) {
    TRY(text.add(TRY(vm.format_message("{}:{}: ", {at->code->filename, at->line}))->view()));
  }
  Str* arguments = TRY(builder.format_message("{}", {Value(state.args)}));
  return vm.raise(Exc::SystemError, "cannot build module '{}': {}{}{}", spec.name, text.view(),
                  error->type(), arguments);
}

Result<Module*> build_from_source(Vm& vm, const ModuleSpec& spec) {
  for (SourceBuilder* at = running_builders; at != nullptr; at = at->next) {
    if (at->spec == &spec) return vm.raise(Exc::SystemError, "'{}' imports itself", spec.name);
  }
  auto* builder =
      new (std::nothrow) SourceBuilder{{vm.library(), nullptr}, &spec, running_builders};
  if (builder == nullptr) return vm.meter().stop(Stop::Memory);
  running_builders = builder;
  Result<Module*> module = run_module(builder->vm, spec);
  running_builders = builder->next;
  if (module.ok()) {
    builder->next = std::exchange(finished_builders, builder);
  } else {
    (void)report_failure(vm, builder->vm, spec);
    delete builder;
  }
  return module;
}

// --- Freezing ---

uint32_t frozen_code_count = 0;

struct Freezing {
  Vm& vm;
  Object* refused = nullptr;
};

// Does now all that would otherwise be written on first use.
void prepare_to_freeze(Object& object, void* context) {
  auto& freezing = *static_cast<Freezing*>(context);
  freezing.vm.serial_of(object);
  Value value = &object;
  if (object.kind == Kind::Str || object.kind == Kind::Bytes) {
    static_cast<Chars&>(object).hash();
  } else if (const Type* type = value.as<Type>()) {
    type->fill_slots(freezing.vm);
  } else if (Code* code = value.as<Code>()) {
    code->state = nullptr;
    code->library_index = ++frozen_code_count;
  } else if (value.is<Generator>() || is_native_iterator(value)) {
    freezing.refused = &object;
  }
}

}  // namespace

Status freeze(Vm& vm, Value root) {
  vm.forget_caches();
  Freezing freezing{vm};
  Tracer tracer(Mark::Frozen);
  tracer(root);
  if (!tracer.finish(prepare_to_freeze, &freezing).ok()) return vm.meter().stop(Stop::Memory);
  if (freezing.refused == nullptr) return {};
  return vm.raise(Exc::TypeError, "an iterator cannot be shared: {}", vm.type_of(freezing.refused));
}

Type& build_type(const Library& library, const TypeSpec& spec) {
  std::scoped_lock lock(library_mutex);
  return TableBuilder::instance(library).type(spec);
}

Result<Module*> load_module(Vm& vm, const ModuleSpec& spec) {
  if (Module* built = __atomic_load_n(&spec.built, __ATOMIC_ACQUIRE)) return built;
  std::scoped_lock lock(library_mutex);
  if (spec.built != nullptr) return spec.built;
  Module* module = nullptr;
  if (spec.members.data != nullptr) {
    Result<Module*> native = TableBuilder::instance(vm.library()).module(spec);
    CLOCHE_CHECK(native.ok());
    module = native.take();
  } else {
    module = TRY(build_from_source(vm, spec));
    // Steps must not depend on what the process has built before.
    vm.meter().poll_soon();
  }
  spec.built_after = latest_built;
  __atomic_store_n(&spec.built, module, __ATOMIC_RELEASE);
  latest_built = &spec;
  return module;
}

const ModuleSpec* latest_module() {
  std::scoped_lock lock(library_mutex);
  return latest_built;
}

}  // namespace cloche
