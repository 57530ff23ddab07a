// Copies a compiled Program onto the heap.
#include "vm/function.h"

#include <algorithm>

#include "compiler/compiler.h"
#include "vm/protocols.h"

namespace cloche {
namespace {

class Loader {
 public:
  Loader(Vm& vm, const Program& program, Dict& globals, bool is_library)
      : vm_(vm), program_(program), globals_(globals), is_library_(is_library) {}

  Result<Code*> load_top_level(std::string_view filename) {
    TRY(strings_.append(program_.strings.size(), nullptr));
    filename_ = TRY(Str::make(vm_, filename));
    source_ = is_library_ ? ""_s : TRY(Str::make(vm_, program_.source));
    return load(*program_.top_level);
  }

 private:
  Result<Str*> string(StringId id) {
    if (strings_[id] == nullptr) strings_[id] = TRY(Str::make(vm_, program_.strings[id]));
    return strings_[id];
  }

  Result<Value> big_int(std::string_view magnitude) {
    Vec<uint32_t, 8> limbs(vm_.meter());
    TRY(limbs.append(magnitude.size() / sizeof(uint32_t) + 1, 0));
    std::memcpy(limbs.data(), magnitude.data(), magnitude.size());
    return make_int(vm_, false, limbs.span());
  }

  Result<Value> imaginary(double part) {
    const Type* complex = TRY(vm_.resolve("builtins.complex"_library)).as<Type>();
    const Value parts[] = {Value::small_int(0), TRY(make_float(vm_, part))};
    return vm_.immediate(call(vm_, complex->constructor, parts));
  }

  Result<Value> frozen_set(std::span<const Constant> items) {
    FrozenSet* set = TRY(vm_.make<FrozenSet>());
    for (const Constant& item : items) TRY(set->add(vm_, TRY(constant(item))));
    return set;
  }

  Result<Value> constant(const Constant& from) {
    switch (from.kind) {
      case Constant::Kind::None:
        return Value::none();
      case Constant::Kind::True:
      case Constant::Kind::False:
        return Value::boolean(from.kind == Constant::Kind::True);
      case Constant::Kind::Ellipsis:
        return Value::ellipsis();
      case Constant::Kind::Int:
        return make_int(vm_, from.integer);
      case Constant::Kind::BigInt:
        return big_int(program_.strings[from.string]);
      case Constant::Kind::Float:
        return make_float(vm_, from.real);
      case Constant::Kind::Imaginary:
        return imaginary(from.real);
      case Constant::Kind::Str:
        return string(from.string);
      case Constant::Kind::Bytes:
        return Bytes::make(vm_, program_.strings[from.string]);
      case Constant::Kind::FrozenSet:
        return frozen_set(from.items);
      case Constant::Kind::Tuple:
        break;
    }
    Tuple* tuple = TRY(Tuple::allocate(vm_, from.items.size()));
    for (size_t i = 0; i < from.items.size(); ++i) tuple->items()[i] = TRY(constant(from.items[i]));
    return tuple;
  }

  template <class T>
  Status copy(Buffer<T>& to, std::span<const T> from) {
    TRY(to.reserve(vm_, from.size()));
    return to.append(vm_, from);
  }

  template <class T, class From, class Convert>
  Status convert(Buffer<T>& to, std::span<From> from, Convert convert_one) {
    TRY(to.reserve(vm_, from.size()));
    for (const From& item : from) {
      TRY(vm_.charge());
      TRY(to.push(vm_, TRY(convert_one(item))));
    }
    return {};
  }

  Result<Code*> load(const CodeUnit& unit) {
    Code* code = TRY(vm_.make<Code>());
    code->shape = unit.shape;
    code->is_library = is_library_;
    code->name = TRY(string(unit.name));
    code->qualified_name = TRY(string(unit.qualified_name));
    code->filename = filename_;
    code->source = source_;
    code->doc = TRY(constant(unit.doc));
    code->globals = &globals_;
    TRY(copy(code->instructions, unit.instructions));
    TRY(copy(code->captures, unit.captures));
    TRY(copy(code->handlers, unit.handlers));
    TRY(copy(code->lines, unit.lines));
    auto name = [this](StringId id) { return string(id); };
    TRY(convert(code->local_names, unit.locals, name));
    TRY(convert(code->global_names, unit.globals, name));
    TRY(convert(code->site_names, unit.sites, name));
    TRY(convert(code->constants, unit.constants,
                [this](const Constant& c) { return constant(c); }));
    TRY(convert(code->children, unit.children, [this](const CodeUnit* c) { return load(*c); }));
    return code;
  }

  Vm& vm_;
  const Program& program_;
  Dict& globals_;
  bool is_library_;
  Str* filename_ = nullptr;
  Str* source_ = nullptr;
  Vec<Str*, 32> strings_{vm_.meter()};
};

Failure raise_syntax_error(Vm& vm, const Diagnostic& fault, std::string_view filename) {
  constexpr Exc kTypes[] = {Exc::SyntaxError, Exc::IndentationError, Exc::TabError};
  Tuple* place =
      TRY(Tuple::of(vm, {TRY(Str::make(vm, filename)), Value::small_int(fault.line),
                         Value::small_int(fault.column), TRY(Str::make(vm, fault.text)),
                         Value::small_int(fault.end_line), Value::small_int(fault.end_column)}));
  return vm.raise_with(kTypes[static_cast<size_t>(fault.kind)],
                       {TRY(Str::make(vm, fault.message)), place});
}

}  // namespace

uint32_t Code::line_at(size_t position) const {
  const LineRun* after = std::ranges::upper_bound(lines, position, {}, &LineRun::start);
  return after == lines.begin() ? shape.first_line : (after - 1)->line;
}

Result<Method*> Method::make(Vm& vm, Value function, Value self) {
  Method* method = TRY(vm.make<Method>());
  method->function = function;
  method->self = self;
  return method;
}

Result<Function*> load_program(Vm& vm, const Program& program, Dict& globals,
                               ProgramOrigin origin) {
  TRY(vm.check_writable(globals));
  Code* code = TRY(Loader(vm, program, globals, origin.is_library).load_top_level(origin.filename));
  Function* function = TRY(vm.make<Function>());
  function->code = code;
  return function;
}

Result<Function*> load_source(Vm& vm, std::string_view source, const CompileOptions& options,
                              Dict& globals, ProgramOrigin origin) {
  Arena arena(vm.meter());
  Diagnostic fault;
  Result<const Program*> program = compile_source(arena, source, options, fault);
  if (program.ok()) return load_program(vm, *program.take(), globals, origin);
  if (vm.meter().stopped() != Stop::None) return Failure{};
  return raise_syntax_error(vm, fault, origin.filename);
}

}  // namespace cloche
