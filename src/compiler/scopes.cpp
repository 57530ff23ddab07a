#include "compiler/scopes.h"

#include "compiler/captures.h"
#include "compiler/symbol_table.h"
#include "parser/parser.h"

namespace cloche::syntax {
namespace {

using Type = Scope::Type;

constexpr uint32_t kMaxBlocks = 20;

// Where in its code unit the walk is.
struct Context {
  Scope* scope;
  Node* comprehension = nullptr;
  uint32_t blocks = 0;
  bool in_loop = false;
  bool leaving_loop_leaves_except_star = false;
  bool in_except_star = false;
  bool in_iterable = false;  // of a comprehension
};

class Resolver {
 public:
  Resolver(Source& source, const Module& module, CompileOptions options)
      : source_(source),
        allows_top_level_await_(options.mode == CompileMode::Cell),
        has_text_annotations_(module.has_text_annotations),
        drops_function_annotations_(options.drops_function_annotations),
        table_(source, options.takes_namespace),
        captures_(source) {}

  Result<Scope*> run(Module& module) {
    top_ = at_.scope = TRY(table_.add_scope(Type::Module, nullptr));
    TRY(statements(module.body));
    TRY(table_.resolve());
    return top_;
  }

 private:
  Failure fail(const Node& node, Words message) { return source_.fail(node.where, message); }
  std::string_view text(StringId id) { return source_.strings()[id]; }
  Scope& scope() { return *at_.scope; }
  Result<Scope*> open(Type type) { return at_.scope = TRY(table_.add_scope(type, at_.scope)); }
  Result<Symbol*> mention(Name& name) {
    return name.symbol = TRY(table_.find_or_add(scope(), name.id));
  }
  Status bind(Name* name) {
    if (name != nullptr) TRY(mention(*name))->is_bound = true;
    return {};
  }

  Status statements(Nodes<> body);
  Status statement(Node& node);
  Status block(const Node& owner, Nodes<> body, uint32_t levels = 1);
  Status loop(const Node& owner, Nodes<> body, Nodes<> otherwise);
  Status jump(Node& node);
  Status try_statement(Try& node);
  Status with_statement(With& node);
  Status match(Match& node);
  Status annotated_assignment(AnnotatedAssign& node);
  Status declare(Sequence& node);
  Status import(Import& node);
  Status target(Node& node);

  Status function(Function& node);
  Status function_body(Function& node);
  Status parameter(Name* name);
  Status class_definition(Class& node);
  Status type_parameters(Definition& node);
  Status annotation(Annotations& owner, Annotation& item);
  Status unevaluated(Annotation& item);
  Status annotation_in(Scope* types, Annotation& item);

  Status expressions(Nodes<> nodes);
  Status expression(Node* node);
  Status chain(Link& last);
  Status arguments(Arguments& list);
  Status complete_super(Call& call);
  Status comprehension(Comprehension& node);
  Status iterable(Node* node);
  Status walrus(Walrus& node);
  Status yield(Wrapper& node);
  Status await(const Node& node, std::string_view keyword);
  Status refuse_in_types(const Node& node, std::string_view what);

  Source& source_;
  bool allows_top_level_await_;
  bool has_text_annotations_;
  bool drops_function_annotations_;
  SymbolTable table_;
  Scope* top_ = nullptr;
  Scope* unevaluated_ = nullptr;
  Context at_{};
  const Node* returned_value_ = nullptr;  // the current function's first
  CaptureChecker captures_;
};

// Statements

Status Resolver::statements(Nodes<> body) {
  for (Node& node : body) TRY(statement(node));
  return {};
}

Status Resolver::statement(Node& node) {
  TRY(source_.visit(node.where));
  switch (node.kind) {
    case Kind::Evaluate:
      return expression(node.as<Wrapper>().value);
    case Kind::Assign:
      for (Node& each : node.as<Assign>().targets) TRY(target(each));
      return expression(node.as<Assign>().value);
    case Kind::AugmentedAssign:
      TRY(target(*node.as<AugmentedAssign>().target));
      return expression(node.as<AugmentedAssign>().value);
    case Kind::Delete:
      return target(*node.as<Wrapper>().value);
    case Kind::Assert:
      TRY(expression(node.as<Assert>().condition));
      return expression(node.as<Assert>().message);
    case Kind::Raise:
      TRY(expression(node.as<Raise>().exception));
      return expression(node.as<Raise>().cause);
    case Kind::If:
      for (Branch& branch : node.as<If>().branches) {
        TRY(expression(branch.condition));
        TRY(statements(branch.body));
      }
      return statements(node.as<If>().otherwise);
    case Kind::While:
      TRY(expression(node.as<While>().condition));
      return loop(node, node.as<While>().body, node.as<While>().otherwise);
    case Kind::For:
      if (node.as<For>().is_async) TRY(await(node, "async for"));
      TRY(target(*node.as<For>().target));
      TRY(expression(node.as<For>().iterable));
      return loop(node, node.as<For>().body, node.as<For>().otherwise);
    case Kind::TypeAlias: {
      Context outer = at_;
      TRY(type_parameters(node.as<TypeAlias>()));
      TRY(expression(node.as<TypeAlias>().value));
      at_ = outer;
      return bind(node.as<TypeAlias>().target);
    }
      // clang-format off
    case Kind::AnnotatedAssign: return annotated_assignment(node.as<AnnotatedAssign>());
    case Kind::Return: case Kind::Break: case Kind::Continue: return jump(node);
    case Kind::Try: return try_statement(node.as<Try>());
    case Kind::With: return with_statement(node.as<With>());
    case Kind::Match: return match(node.as<Match>());
    case Kind::Import: case Kind::ImportFrom: return import(node.as<Import>());
    case Kind::Global: case Kind::Nonlocal: return declare(node.as<Sequence>());
    case Kind::Function: return function(node.as<Function>());
    case Kind::Class: return class_definition(node.as<Class>());
    default: return {};
      // clang-format on
  }
}

Status Resolver::block(const Node& owner, Nodes<> body, uint32_t levels) {
  at_.blocks += levels;
  if (at_.blocks > kMaxBlocks) return fail(owner, {"too many statically nested blocks"});
  TRY(statements(body));
  at_.blocks -= levels;
  return {};
}

Status Resolver::loop(const Node& owner, Nodes<> body, Nodes<> otherwise) {
  Context outer = at_;
  at_.in_loop = true;
  at_.leaving_loop_leaves_except_star = false;
  TRY(block(owner, body));
  at_ = outer;
  return statements(otherwise);
}

Status Resolver::jump(Node& node) {
  bool returns = node.is(Kind::Return);
  if (returns && scope().type != Type::Function) return fail(node, {"'return' outside function"});
  if (returns ? at_.in_except_star : at_.leaving_loop_leaves_except_star)
    return fail(node, {"'break', 'continue' and 'return' cannot appear in an except* block"});
  if (returns) {
    if (returned_value_ == nullptr && node.as<Wrapper>().value != nullptr) returned_value_ = &node;
    return expression(node.as<Wrapper>().value);
  }
  if (at_.in_loop) return {};
  return fail(node,
              {node.is(Kind::Break) ? "'break' outside loop" : "'continue' not properly in loop"});
}

Status Resolver::try_statement(Try& node) {
  TRY(block(node, node.body));
  Context outer = at_;
  if (node.handles_groups) at_.in_except_star = at_.leaving_loop_leaves_except_star = true;
  for (ExceptClause& clause : node.clauses) {
    TRY(expression(clause.classes));
    TRY(bind(clause.name));
    TRY(block(clause, clause.body));
  }
  at_ = outer;
  TRY(statements(node.otherwise));
  return block(node, node.finally);
}

Status Resolver::with_statement(With& node) {
  if (node.is_async) TRY(await(node, "async with"));
  for (WithItem& item : node.items) {
    TRY(expression(item.manager));
    if (item.target != nullptr) TRY(target(*item.target));
  }
  return block(node, node.body, node.items.size);
}

Status Resolver::match(Match& node) {
  TRY(expression(node.subject));
  for (Case& each : node.cases) {
    bool may_be_irrefutable = each.guard != nullptr || &each == node.cases.last;
    for (Node* part : TRY(captures_.check(each, may_be_irrefutable))) {
      bool captures = part->is(Kind::CapturePattern) || part->is(Kind::StarPattern);
      TRY(captures ? bind(part->as<Capture>().name) : expression(part));
    }
    TRY(expression(each.guard));
    TRY(statements(each.body));
  }
  return {};
}

Status Resolver::annotated_assignment(AnnotatedAssign& node) {
  bool is_simple = node.target->is(Kind::Name) && !node.target->is_parenthesized;
  if (is_simple || node.value != nullptr || !node.target->is(Kind::Name)) TRY(target(*node.target));
  if (is_simple) {
    Symbol& symbol = *node.target->as<Name>().symbol;
    if ((symbol.is_global || symbol.is_nonlocal) && scope().type != Type::Module) {
      return fail(node, {"annotated name '", text(symbol.name), "' can't be ",
                         symbol.is_global ? "global" : "nonlocal"});
    }
    symbol.is_annotated = true;
    node.annotation->is_recorded = has_text_annotations_ && scope().type != Type::Function;
  }
  if (is_simple && !has_text_annotations_ && scope().type == Type::Class) {
    Annotations& annotations = scope().definition->annotations;
    annotations.items.add(node.annotation);
    node.annotation->number = annotations.items.size;
    TRY(annotation(annotations, *node.annotation));
  } else {
    TRY(unevaluated(*node.annotation));
  }
  return expression(node.value);
}

Status Resolver::declare(Sequence& node) {
  bool is_global = node.is(Kind::Global);
  std::string_view keyword = is_global ? "global" : "nonlocal";
  if (!is_global && scope().type == Type::Module)
    return fail(node, {"nonlocal declaration not allowed at module level"});
  for (Node& item : node.items) {
    Symbol& symbol = *TRY(mention(item.as<Name>()));
    std::string_view name = text(symbol.name);
    if (symbol.is_parameter) return fail(node, {"name '", name, "' is parameter and ", keyword});
    if (symbol.is_used)
      return fail(node, {"name '", name, "' is used prior to ", keyword, " declaration"});
    if (symbol.is_annotated) return fail(node, {"annotated name '", name, "' can't be ", keyword});
    if (symbol.is_bound)
      return fail(node, {"name '", name, "' is assigned to before ", keyword, " declaration"});
    if (is_global ? symbol.is_nonlocal : symbol.is_global)
      return fail(*symbol.declaration, {"name '", name, "' is nonlocal and global"});
    symbol.is_global = is_global;
    symbol.is_nonlocal = !is_global;
    symbol.declaration = &node;
  }
  return {};
}

Status Resolver::import(Import& node) {
  if (node.aliases.empty() && scope().type != Type::Module)
    return fail(node, {"import * only allowed at module level"});
  for (Alias& alias : node.aliases) TRY(bind(alias.target));
  return {};
}

Status Resolver::target(Node& node) {
  TRY(source_.visit(node.where));
  switch (node.kind) {
    case Kind::Name:
      return bind(&node.as<Name>());
    case Kind::Starred:
      return target(*node.as<Wrapper>().value);
    case Kind::Tuple:
    case Kind::List:
      for (Node& item : node.as<Sequence>().items) TRY(target(item));
      return {};
    default:
      return expression(&node);
  }
}

// Definitions

Status Resolver::function(Function& node) {
  TRY(bind(node.target));
  TRY(expressions(node.decorators));
  for (Parameter& each : node.positional) TRY(expression(each.default_value));
  for (Parameter& each : node.keyword_only) TRY(expression(each.default_value));
  Context outer = at_;
  const Node* outer_value = std::exchange(returned_value_, nullptr);
  TRY(type_parameters(node));
  if (drops_function_annotations_) node.annotations = {};
  for (Annotation& item : node.annotations.items) TRY(annotation(node.annotations, item));
  TRY(function_body(node));
  returned_value_ = outer_value;
  at_ = outer;
  return {};
}

Status Resolver::function_body(Function& node) {
  node.scope = TRY(open(node.is_lazy_type ? Type::LazyType : Type::Function));
  at_ = {node.scope};
  node.scope->definition = &node;
  node.scope->is_async = node.is_async;
  for (Parameter& each : node.positional) TRY(parameter(each.name));
  for (Parameter& each : node.keyword_only) TRY(parameter(each.name));
  TRY(parameter(node.star_args));
  TRY(parameter(node.star_keywords));
  if (node.is(Kind::Lambda)) {
    Node* body = node.body.first;
    return expression(body->is(Kind::Starred) ? body->as<Wrapper>().value : body);
  }
  TRY(statements(node.body));
  if (node.is_async && node.scope->yields && returned_value_ != nullptr)
    return fail(*returned_value_, {"'return' with value in async generator"});
  return {};
}

Status Resolver::parameter(Name* name) {
  if (name == nullptr) return {};
  TRY(bind(name));
  if (name->symbol->is_parameter)
    return fail(*name, {"duplicate argument '", text(name->id), "' in function definition"});
  name->symbol->is_parameter = true;
  return {};
}

Status Resolver::class_definition(Class& node) {
  TRY(bind(node.target));
  TRY(expressions(node.decorators));
  Context outer = at_;
  TRY(type_parameters(node));
  TRY(arguments(node.arguments));
  node.scope = TRY(open(Type::Class));
  node.scope->definition = &node;
  at_ = {node.scope};
  TRY(statements(node.body));
  at_ = outer;
  return {};
}

// Leaves their scope open, if there are any.
Status Resolver::type_parameters(Definition& node) {
  if (node.type_parameters.empty()) return {};
  node.type_scope = TRY(open(Type::TypeParameters));
  for (TypeParameter& each : node.type_parameters) {
    TRY(bind(each.name));
    TRY(expression(each.bound));
    TRY(expression(each.default_value));
  }
  return {};
}

Status Resolver::annotation(Annotations& owner, Annotation& item) {
  if (has_text_annotations_) return unevaluated(item);
  if (owner.scope == nullptr) {
    owner.scope = TRY(table_.add_scope(Type::LazyType, at_.scope));
    TRY(table_.add_hidden(*owner.scope, "..index"));
  }
  return annotation_in(owner.scope, item);
}

// Finds its faults from a scope that hangs off the module, where it captures no variable.
Status Resolver::unevaluated(Annotation& item) {
  if (unevaluated_ == nullptr) unevaluated_ = TRY(table_.add_scope(Type::LazyType, top_));
  return annotation_in(unevaluated_, item);
}

Status Resolver::annotation_in(Scope* types, Annotation& item) {
  Context outer = std::exchange(at_, {types});
  TRY(expression(item.value->is(Kind::Starred) ? item.value->as<Wrapper>().value : item.value));
  at_ = outer;
  return {};
}

// Expressions

// Items that may be starred.
Status Resolver::expressions(Nodes<> nodes) {
  for (Node& node : nodes)
    TRY(expression(node.is(Kind::Starred) ? node.as<Wrapper>().value : &node));
  return {};
}

Status Resolver::expression(Node* node) {
  if (node == nullptr || node->is_constant) return {};
  TRY(source_.visit(node->where));
  switch (node->kind) {
    case Kind::Name:
      TRY(mention(node->as<Name>()))->is_used = true;
      return {};
    case Kind::Compare:
      TRY(expression(node->as<Compare>().left));
      for (Comparison& each : node->as<Compare>().comparisons) TRY(expression(each.right));
      return {};
    case Kind::Conditional:
      TRY(expression(node->as<Conditional>().condition));
      TRY(expression(node->as<Conditional>().if_true));
      return expression(node->as<Conditional>().if_false);
    case Kind::Slice:
      for (Node* bound : node->as<Slice>().bounds) TRY(expression(bound));
      return {};
    case Kind::Dict:
      for (Entry& entry : node->as<Dict>().entries) {
        TRY(expression(entry.key));
        TRY(expression(entry.value));
      }
      return {};
    case Kind::Field:
      TRY(expression(node->as<Field>().value));
      return expression(node->as<Field>().spec);
    case Kind::Await:
      TRY(await(*node, "await"));
      return expression(node->as<Wrapper>().value);
      // clang-format off
    case Kind::Unary: return expression(node->as<Unary>().operand);
    case Kind::Walrus: return walrus(node->as<Walrus>());
    case Kind::Starred: return fail(*node, {"can't use starred expression here"});
    case Kind::Yield: case Kind::YieldFrom: return yield(node->as<Wrapper>());
    case Kind::Lambda: return function(node->as<Function>());
    case Kind::Binary: case Kind::Attribute: case Kind::Subscript: case Kind::Call:
      return chain(node->as<Link>());
    case Kind::ListComprehension: case Kind::SetComprehension: case Kind::DictComprehension:
    case Kind::GeneratorExpression:
      return comprehension(node->as<Comprehension>());
    default: return expressions(node->as<Sequence>().items);
      // clang-format on
  }
}

Status Resolver::chain(Link& last) {
  Link* link = first_link(last);
  if (link->is(Kind::Call)) TRY(complete_super(link->as<Call>()));
  TRY(expression(link->left));
  for (;; link = link->outer) {
    TRY(source_.meter().charge());
    if (link->is(Kind::Binary)) TRY(expression(link->as<Binary>().right));
    if (link->is(Kind::Subscript)) TRY(expression(link->as<Subscript>().index));
    if (link->is(Kind::Call)) TRY(arguments(link->as<Call>().arguments));
    if (link == &last) return {};
  }
}

Status Resolver::arguments(Arguments& list) {
  TRY(expressions(list.positional));
  for (Keyword& keyword : list.keywords) TRY(expression(keyword.value));
  return {};
}

// In a method, `super()` becomes `super(__class__, self)`.
Status Resolver::complete_super(Call& call) {
  if (!call.arguments.positional.empty() || !call.arguments.keywords.empty()) return {};
  if (!call.left->is(Kind::Name) || text(call.left->as<Name>().id) != "super") return {};
  Scope* method = at_.scope;
  while (method->is_inlined() || method->type == Type::Generator) method = method->parent;
  if (method->type != Type::Function) return {};
  Parameter* self = method->definition->as<Function>().positional.first;
  Scope* owner = method;
  while (owner != nullptr && owner->type != Type::Class) owner = owner->parent;
  if (self == nullptr || owner == nullptr) return {};
  for (StringId id : {TRY(source_.strings().intern("__class__")), self->name->id})
    call.arguments.positional.add(TRY(source_.arena().make<Name>(*call.left, id)));
  return {};
}

Status Resolver::comprehension(Comprehension& node) {
  TRY(iterable(node.clauses.first->iterable));
  Context outer = at_;
  bool is_generator = node.is(Kind::GeneratorExpression);
  node.scope = TRY(open(is_generator ? Type::Generator : Type::Comprehension));
  at_.comprehension = &node;
  if (is_generator) {
    node.scope->yields = true;
    TRY(table_.add_hidden(*node.scope, "..iterator"));
  }
  for (ForClause& clause : node.clauses) {
    if (clause.is_async) TRY(await(node, "async for"));
    TRY(target(*clause.target));
    if (&clause != node.clauses.first) TRY(iterable(clause.iterable));
    TRY(expressions(clause.conditions));
  }
  TRY(expression(node.key));
  TRY(expression(node.element));
  at_ = outer;
  return {};
}

Status Resolver::iterable(Node* node) {
  bool outer = std::exchange(at_.in_iterable, true);
  TRY(expression(node));
  at_.in_iterable = outer;
  return {};
}

// The target belongs to the nearest scope that is not a comprehension.
Status Resolver::walrus(Walrus& node) {
  TRY(refuse_in_types(node, "named expression"));
  if (at_.in_iterable) {
    return fail(node,
                {"assignment expression cannot be used in a comprehension iterable expression"});
  }
  StringId name = node.target->id;
  Scope* owner = at_.scope;
  for (; owner->type == Type::Comprehension || owner->type == Type::Generator;
       owner = owner->parent) {
    if (Symbol* symbol = table_.find(*owner, name); symbol != nullptr && symbol->is_bound) {
      return fail(*node.target, {"assignment expression cannot rebind comprehension iteration "
                                 "variable '",
                                 text(name), "'"});
    }
  }
  if (owner != at_.scope && owner->type == Type::Class) {
    return fail(*node.target,
                {"assignment expression within a comprehension cannot be used in a class body"});
  }
  TRY(expression(node.value));
  TRY(table_.find_or_add(*owner, name))->is_bound = true;
  TRY(mention(*node.target));
  return {};
}

Status Resolver::yield(Wrapper& node) {
  TRY(refuse_in_types(node, "yield expression"));
  if (scope().type == Type::Comprehension || scope().type == Type::Generator)
    return fail(node, {"'yield' inside ", describe(*at_.comprehension)});
  bool delegates = node.is(Kind::YieldFrom);
  if (scope().type != Type::Function)
    return fail(node, {delegates ? "'yield from'" : "'yield'", " outside function"});
  if (delegates && scope().is_async) return fail(node, {"'yield from' inside async function"});
  scope().yields = true;
  return expression(node.value);
}

Status Resolver::await(const Node& node, std::string_view keyword) {
  TRY(refuse_in_types(node, "await expression"));
  Scope& unit = *scope().unit;
  unit.awaits = true;
  if (unit.is_async || unit.type == Type::Generator) return {};
  if (unit.type == Type::Module && allows_top_level_await_) return {};
  if (scope().is_inlined())
    return fail(*at_.comprehension,
                {"asynchronous comprehension outside of an asynchronous function"});
  bool needs_function = node.kind == Kind::Await && unit.type != Type::Function;
  return fail(node, {"'", keyword, "' outside ", needs_function ? "function" : "async function"});
}

Status Resolver::refuse_in_types(const Node& node, std::string_view what) {
  if (scope().type != Type::LazyType && scope().type != Type::TypeParameters) return {};
  return fail(node, {what, " cannot be used within ",
                     scope().is_inlined()            ? "the definition of a generic"
                     : scope().definition == nullptr ? "an annotation"
                                                     : "a type alias"});
}

}  // namespace

Result<Scope*> resolve_scopes(Source& source, Module& module, CompileOptions options) {
  return Resolver(source, module, options).run(module);
}

}  // namespace cloche::syntax
