// The scopes of a program and the names in each.
#pragma once

#include "compiler/scopes.h"
#include "parser/pair_map.h"

namespace cloche::syntax {

class SymbolTable {
 public:
  SymbolTable(Source& source, bool takes_namespace)
      : source_(source), takes_namespace_(takes_namespace), symbols_(source.arena()) {}

  Result<Scope*> add_scope(Scope::Type type, Scope* parent);
  Symbol* find(const Scope& scope, StringId name) { return symbols_.find(&scope, name); }
  Result<Symbol*> find_or_add(Scope& scope, StringId name);
  // A slot that the source does not name.
  Result<Symbol*> add_hidden(Scope& scope, std::string_view name);

  // Gives every symbol its storage, once all are known. Slots follow the order of first mention.
  Status resolve();

 private:
  Result<Symbol*> make_symbol(Scope& scope, StringId name);
  Status resolve(Symbol& symbol);
  Scope* class_defining(const Symbol& symbol);
  Result<Symbol*> enclosing_variable(const Symbol& symbol);
  Result<Symbol*> class_slot(Scope& scope, Symbol*& slot, std::string_view name);
  bool has_namespace(const Scope& scope) const;

  Source& source_;
  bool takes_namespace_;
  PairMap<Symbol*> symbols_;
  Scope* first_ = nullptr;
  Scope* last_ = nullptr;
};

}  // namespace cloche::syntax
