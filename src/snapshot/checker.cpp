#include "snapshot/checker.h"

#include <algorithm>

#include "lexer/lexer.h"
#include "parser/parser.h"
#include "vm/internal.h"

namespace cloche::snapshot {
namespace {

// A private name has its class's name before it.
constexpr size_t kLongestNameInCode = 12'288;
static_assert(kLongestNameInCode >= 3 * syntax::kLongestName);

// What walks through code may recurse, as the compiler does.
constexpr uint32_t kDeepestCode = 600;
static_assert(kDeepestCode > syntax::kMaxDepth + 2);

std::string_view complaint_about(Kind kind) {
  switch (kind) {
    case Kind::Type:
      return "a class is unsound";
    case Kind::Function:
      return "a function does not fit its code";
    case Kind::Generator:
      return "a generator does not fit its code";
    case Kind::Native:
      return "an object of the library is unsound";
    default:
      return "an exception is unsound";
  }
}

bool are_types(const Tuple& tuple) {
  return tuple.size > 0 && std::ranges::all_of(tuple.items(), &Value::is<Type>);
}

}  // namespace

Status Checker::check_objects() {
  for (const Shell& shell : reader_.to_check()) {
    if (shell.kind == Kind::Code) TRY(check_code(static_cast<Code&>(*shell.object)));
  }
  TRY(check_nesting());
  // Natives come last, since their checks may use classes.
  for (bool natives : {false, true}) {
    for (const Shell& shell : reader_.to_check()) {
      if ((shell.kind == Kind::Native) != natives) continue;
      TRY(vm_.charge(4));
      if (!is_sound(shell)) return reader_.fail(complaint_about(shell.kind));
    }
  }
  return vm_.charge(0);
}

Status Checker::check_code(const Code& code) {
  StackDepths depths(vm_.meter());
  std::string_view fault =
      TRY(verify({code.shape, code.instructions.span(), code.handlers.span(), code.constants.size(),
                  code.local_names.size(), code.captures.size(), code.global_names.size(),
                  code.site_names.size(), code.children.size()},
                 depths));
  if (!fault.empty()) return reader_.fail(fault);
  for (const Buffer<Str*>* names : {&code.local_names, &code.global_names, &code.site_names}) {
    for (const Str* name : *names) {
      TRY(vm_.charge());
      if (name->size > kLongestNameInCode) return reader_.fail("a name is too long");
    }
  }
  for (const Code* child : code.children) {
    TRY(vm_.charge(1 + child->captures.size()));
    for (uint32_t slot : child->captures) {
      if (slot >= code.local_names.size()) return reader_.fail("capture out of range");
    }
  }
  if (depths_.size() >= AddressMap::kAbsent) return vm_.meter().stop(Stop::Memory);
  *TRY(notes_.at(&code)) = static_cast<uint32_t>(depths_.size());
  return depths_.append(depths.span());
}

// Code forms trees, and none of them is deep.
Status Checker::check_nesting() {
  std::span<const Shell> shells = reader_.to_check();
  AddressMap parents(reader_.scratch());  // to positions in `shells`
  for (uint32_t position = 0; position < shells.size(); ++position) {
    if (shells[position].kind != Kind::Code) continue;
    for (const Code* child : static_cast<Code*>(shells[position].object)->children) {
      TRY(vm_.charge());
      if (std::exchange(*TRY(parents.at(child)), position) != AddressMap::kAbsent)
        return reader_.fail("code is inside more than one function");
    }
  }
  for (const Shell& shell : shells) {
    if (shell.kind != Kind::Code) continue;
    uint32_t outer = *TRY(parents.at(shell.object));
    for (uint32_t depth = 0; outer != AddressMap::kAbsent; ++depth) {
      if (depth == kDeepestCode) return reader_.fail("code is nested too deeply");
      TRY(vm_.charge());
      outer = *TRY(parents.at(shells[outer].object));
    }
  }
  return {};
}

uint32_t Checker::depth_at(const Code& code, uint64_t position) {
  Result<uint32_t*> start = notes_.at(&code);
  if (!start.ok() || position >= code.instructions.size()) return kUnreachable;
  return depths_[*start.take() + static_cast<size_t>(position)];
}

bool Checker::is_sound(const Shell& shell) {
  Value object = shell.object;
  switch (shell.kind) {
    case Kind::Type:
      return is_sound(*object.as<Type>());
    case Kind::Function:
      return object.as<Function>()->cells().size() == shell.count;
    case Kind::Generator: {
      Generator& generator = *object.as<Generator>();
      return !generator.function->frozen() &&
             generator.function->code->frame_size() == shell.count && is_sound(generator);
    }
    case Kind::ExceptionState: {
      const ExceptionState& state = *object.as<ExceptionState>();
      return (state.cause == nullptr || is_exception(state.cause)) &&
             (state.context == nullptr || is_exception(state.context));
    }
    case Kind::Traceback:
      return has_end(*object.as<Traceback>());
    case Kind::Native: {
      const Native& native = *object.as<Native>();
      return native.spec->layout.is_sound == nullptr || native.spec->layout.is_sound(vm_, native);
    }
    default:
      return true;
  }
}

bool Checker::is_sound(const Type& type) {
  if (!vm_.charge(uint64_t{type.mro->size} + type.bases->size + type.metatype->mro->size).ok())
    return false;
  if (!are_types(*type.mro) || !are_types(*type.bases) || type.mro->at(0) != &type ||
      type.dict->frozen() || type.mro->items().back() != &vm_.type(CoreType::Object) ||
      !type.metatype->inherits(vm_.type(CoreType::Type))) {
    return false;
  }
  const Type& layout = *type.layout;
  if (layout.spec == nullptr || layout.layout != &layout || !type.inherits(layout)) return false;
  return std::ranges::all_of(type.mro->items(), [&](Value item) {
    const Type& ancestor = *item.as<Type>();
    return layout.inherits(*ancestor.layout) &&
           (ancestor.spec == nullptr || ancestor.spec->subclassable);
  });
}

bool Checker::is_sound(Generator& generator) {
  using enum Generator::State;
  const Code& code = *generator.function->code;
  if (code.shape.kind == CodeKind::Function || generator.state > Finished) return false;
  if (!generator.handled.is_none() && !is_exception(generator.handled)) return false;
  // An adapter starts again from its second instruction.
  if (generator.disguise != nullptr && op_of(code.instructions[0]) != Op::MakeGenerator)
    return false;
  if (generator.state == Running || generator.state == Finished) return generator.saved == 0;

  // Resuming pushes one more value.
  size_t locals = code.local_names.size();
  uint32_t depth = depth_at(code, generator.position);
  if (depth == kUnreachable || depth == 0 || generator.saved != locals + depth - 1) return false;
  if (std::count(generator.slots() + locals, generator.slots() + generator.saved, Value()) != 0)
    return false;
  if (generator.state == Delegating)
    return op_of(code.instructions[generator.position]) == Op::Delegate;
  uint32_t before = generator.position - 1;
  return depth_at(code, before) != kUnreachable &&
         op_of(code.instructions[before]) ==
             (generator.state == Fresh ? Op::MakeGenerator : Op::Yield);
}

bool Checker::has_end(const Traceback& first) {
  uint32_t walk = walks_++;
  for (const Traceback* at = &first; at != nullptr; at = at->next) {
    Result<uint32_t*> note = notes_.at(at);
    if (!note.ok() || !vm_.charge().ok()) return false;
    if (*note.take() != AddressMap::kAbsent) return *note.take() != walk;
    *note.take() = walk;
  }
  return true;
}

}  // namespace cloche::snapshot
