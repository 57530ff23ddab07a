#include "compiler/symbol_table.h"

namespace cloche::syntax {
namespace {

using Type = Scope::Type;

void give_slot(Symbol& symbol) {
  Scope& unit = *symbol.scope->unit;
  symbol.storage = Storage::Variable;
  symbol.variable = &symbol;
  symbol.slot = unit.slot_count++;
  (unit.slots == nullptr ? unit.slots : unit.last_slot->next_slot) = &symbol;
  unit.last_slot = &symbol;
}

// Passes the variable down to `user` through the code in between.
void share(Symbol& variable, const Scope& user) {
  for (Scope* unit = user.unit; unit != variable.scope->unit; unit = unit->parent->unit) {
    unit->has_captures = true;
    variable.is_cell = true;
  }
}

bool is_defined(const Symbol& symbol) {
  return symbol.is_bound && !symbol.is_global && !symbol.is_nonlocal;
}

}  // namespace

bool SymbolTable::has_namespace(const Scope& scope) const {
  return scope.type == Type::Class || (scope.type == Type::Module && takes_namespace_);
}

Result<Scope*> SymbolTable::add_scope(Type type, Scope* parent) {
  Scope* scope = TRY(source_.arena().make<Scope>(type));
  scope->parent = parent;
  scope->unit = type >= Type::Comprehension ? parent->unit : scope;
  (first_ == nullptr ? first_ : last_->next) = scope;
  last_ = scope;
  if (has_namespace(*scope)) TRY(add_hidden(*scope, "..namespace"));
  return scope;
}

Result<Symbol*> SymbolTable::make_symbol(Scope& scope, StringId name) {
  Symbol* symbol = TRY(source_.arena().make<Symbol>(name));
  symbol->scope = &scope;
  return symbol;
}

Result<Symbol*> SymbolTable::find_or_add(Scope& scope, StringId name) {
  Symbol*& symbol = *TRY(symbols_.place(&scope, name));
  if (symbol != nullptr) return symbol;
  symbol = TRY(make_symbol(scope, name));
  (scope.symbols == nullptr ? scope.symbols : scope.last_symbol->next) = symbol;
  return scope.last_symbol = symbol;
}

Result<Symbol*> SymbolTable::add_hidden(Scope& scope, std::string_view name) {
  Symbol* symbol = TRY(make_symbol(scope, TRY(source_.strings().intern(name))));
  give_slot(*symbol);
  return symbol;
}

Status SymbolTable::resolve() {
  for (Scope* scope = first_; scope != nullptr; scope = scope->next) {
    for (Symbol* symbol = scope->symbols; symbol != nullptr; symbol = symbol->next)
      TRY(resolve(*symbol));
  }
  return {};
}

Status SymbolTable::resolve(Symbol& symbol) {
  Scope& scope = *symbol.scope;
  if (symbol.is_global) return {};
  if (has_namespace(scope) && !symbol.is_nonlocal) symbol.storage = Storage::Namespace;
  if (scope.type == Type::Module) return {};
  if (is_defined(symbol)) {
    if (scope.type != Type::Class) give_slot(symbol);
    return {};
  }

  if (Scope* owner = class_defining(symbol)) {
    symbol.storage = owner == scope.unit ? Storage::Namespace : Storage::Enclosing;
    if (owner == scope.unit) return {};
    symbol.variable = TRY(class_slot(*owner, owner->namespace_cell, "..members"));
  } else if (Symbol* variable = TRY(enclosing_variable(symbol))) {
    symbol.variable = variable;
    if (symbol.storage != Storage::Namespace) symbol.storage = Storage::Variable;
  } else if (symbol.is_nonlocal) {
    return source_.fail(symbol.declaration->where,
                        {"no binding for nonlocal '", source_.strings()[symbol.name], "' found"});
  } else {
    if (scope.unit->type == Type::Module && takes_namespace_) symbol.storage = Storage::Namespace;
    return {};
  }
  share(*symbol.variable, scope);
  return {};
}

// Types, unlike functions, see the names of the class in which they are written.
Scope* SymbolTable::class_defining(const Symbol& symbol) {
  Scope* scope = symbol.scope;
  if (scope->type == Type::Class) return nullptr;
  for (;; scope = scope->parent) {
    bool is_transparent = scope->type == Type::LazyType || scope->type == Type::TypeParameters;
    if (!is_transparent && scope->type != Type::Class) return nullptr;
    Symbol* found = find(*scope, symbol.name);
    if (found != nullptr && is_defined(*found)) return is_transparent ? nullptr : scope;
    if (!is_transparent) return nullptr;
  }
}

// Null for a global.
Result<Symbol*> SymbolTable::enclosing_variable(const Symbol& symbol) {
  for (Scope* scope = symbol.scope->parent; scope->type != Type::Module; scope = scope->parent) {
    TRY(source_.meter().charge());
    if (scope->type == Type::Class) {
      if (source_.strings()[symbol.name] == "__class__")
        return class_slot(*scope, scope->class_cell, "__class__");
    } else if (Symbol* found = find(*scope, symbol.name)) {
      if (found->is_global) break;
      if (is_defined(*found)) return found;
    }
  }
  return nullptr;
}

Result<Symbol*> SymbolTable::class_slot(Scope& scope, Symbol*& slot, std::string_view name) {
  if (slot == nullptr) slot = TRY(add_hidden(scope, name));
  slot->is_cell = true;
  return slot;
}

}  // namespace cloche::syntax
