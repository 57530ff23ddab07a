// Constants and names.
#include "compiler/generator.h"

namespace cloche::syntax {

Generator::Generator(Generation& generation, Generator* parent, Scope& scope, StringId name,
                     uint32_t line)
    : generation_(generation),
      source_(generation.workspace.source),
      code_(generation.workspace, scope, line),
      name_(name),
      qualified_name_(qualify(parent, name)) {
  prologue();
}

bool Generator::enter(const Node& node) {
  if (!code_.is_reachable()) return false;
  locate(node);
  check(--generation_.nodes_left == 0 ? source_.fail_too_complex(node.where)
                                      : source_.visit(node.where));
  return code_.is_reachable();
}

void Generator::apply(Intrinsic intrinsic) {
  load(intrinsic);
  emit(Op::Swap, 2);
  emit(Op::Call, 1);
}

Constant Generator::constant_of(Node& node) {
  if (node.is(Kind::Tuple)) return frozen(Kind::Tuple, node.as<Sequence>().items);
  static_assert(static_cast<int>(Literal::Type::Bytes) == static_cast<int>(Constant::Kind::Bytes));
  auto& literal = node.as<Literal>();
  Constant constant{static_cast<Constant::Kind>(literal.type), literal.string};
  if (literal.type == Literal::Type::Int) constant.integer = literal.integer;
  if (literal.type == Literal::Type::Float || literal.type == Literal::Type::Imaginary)
    constant.real = literal.real;
  return constant;
}

Constant Generator::frozen(Kind kind, Nodes<> items) {
  std::span<Constant> constants = allocate_constants(items.size);
  Node* item = items.first;
  for (Constant& constant : constants) constant = constant_of(*std::exchange(item, item->next));
  return {.kind = kind == Kind::Set ? Constant::Kind::FrozenSet : Constant::Kind::Tuple,
          .items = constants};
}

// Empty after a failure.
std::span<Constant> Generator::allocate_constants(size_t count) {
  if (count == 0 || !code_.is_reachable()) return {};
  check(source_.meter().charge(count));
  size_t bytes = check(source_.meter().multiply(count, sizeof(Constant)));
  auto* constants = static_cast<Constant*>(check(source_.arena().allocate(bytes)));
  if (!code_.is_reachable()) return {};
  return {constants, count};
}

void Generator::load_keyword_names(Nodes<Keyword> keywords) {
  std::span<Constant> names = allocate_constants(keywords.size);
  auto keyword = keywords.begin();
  for (Constant& name : names) {
    name = {Constant::Kind::Str, (*keyword).name};
    ++keyword;
  }
  load({.kind = Constant::Kind::Tuple, .items = names});
}

void Generator::access(Symbol& variable, Op local, Op cell) {
  emit(variable.is_cell ? cell : local, code_.slot_of(variable));
}

void Generator::load_name(Name& name) {
  Symbol& symbol = *name.symbol;
  if (symbol.storage == Storage::Variable)
    return access(*symbol.variable, Op::LoadLocal, Op::LoadCell);
  if (symbol.storage == Storage::Global) return code_.emit_global(Op::LoadGlobal, name.id);

  bool is_own = symbol.storage == Storage::Namespace;
  emit(is_own ? Op::LoadLocal : Op::LoadCell, is_own ? 0 : code_.slot_of(*symbol.variable));
  code_.emit_site(Op::FindName, name.id);
  Label found;
  code_.jump(Op::JumpIfFound, found);
  if (is_own && symbol.variable != nullptr) {
    access(*symbol.variable, Op::LoadLocal, Op::LoadCell);
  } else {
    code_.emit_global(Op::LoadGlobal, name.id);
  }
  code_.bind(found);
}

void Generator::store_name(Name& name) {
  Symbol& symbol = *name.symbol;
  if (symbol.storage == Storage::Variable)
    return access(*symbol.variable, Op::StoreLocal, Op::StoreCell);
  if (symbol.storage == Storage::Global) return code_.emit_global(Op::StoreGlobal, name.id);
  store_in_namespace(name.id);
}

// The mapping that holds the names of a class body or the top level.
void Generator::load_namespace() {
  if (code_.scope().type == Scope::Type::Class || generation_.options.takes_namespace)
    return emit(Op::LoadLocal, 0);
  load(Intrinsic::Globals);
  emit(Op::Call, 0);
}

void Generator::store_in_namespace(StringId name) {
  emit(Op::LoadLocal, 0);
  load_string(name);
  emit(Op::StoreItem);
}

void Generator::delete_name(Name& name) {
  Symbol& symbol = *name.symbol;
  if (symbol.storage == Storage::Variable)
    return access(*symbol.variable, Op::DeleteLocal, Op::DeleteCell);
  if (symbol.storage == Storage::Global) return code_.emit_global(Op::DeleteGlobal, name.id);
  load(Intrinsic::DeleteName);
  emit(Op::LoadLocal, 0);
  load_string(name.id);
  emit(Op::Call, 2);
  emit(Op::Pop);
}

// Deletes the name, if there is one, whether or not it is bound.
void Generator::unbind_name(Name* name) {
  if (name == nullptr) return;
  Symbol& symbol = *name->symbol;
  if (symbol.storage == Storage::Variable && !symbol.variable->is_cell)
    return emit(Op::ClearLocal, symbol.variable->slot);
  load_none();
  store_name(*name);
  delete_name(*name);
}

// Each run of an inlined scope has cells of its own.
void Generator::open_inlined(Scope& scope) {
  for (Symbol* symbol = scope.symbols; symbol != nullptr; symbol = symbol->next) {
    if (!symbol->is_cell) continue;
    emit(Op::ClearLocal, symbol->slot);
    emit(Op::MakeCell, symbol->slot);
  }
}

void Generator::close_inlined(Scope& scope) {
  for (Symbol* symbol = scope.symbols; symbol != nullptr; symbol = symbol->next) {
    if (symbol->variable == symbol) emit(Op::ClearLocal, symbol->slot);
  }
}

}  // namespace cloche::syntax
