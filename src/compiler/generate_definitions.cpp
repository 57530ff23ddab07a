// Code units: the top level, functions, classes, and the types that are evaluated on demand.
#include "compiler/docstring.h"
#include "compiler/generator.h"

namespace cloche::syntax {
namespace {

using Type = Scope::Type;

CodeKind kind_of(const Scope& scope) {
  if (scope.is_async || scope.awaits)
    return scope.yields ? CodeKind::AsyncGenerator : CodeKind::Coroutine;
  return scope.yields ? CodeKind::Generator : CodeKind::Function;
}

uint32_t first_line(const Definition& node) {
  return (node.decorators.empty() ? node.where : node.decorators.first->where).line;
}

bool may_skip_annotations(Class& node) {
  uint32_t certain = 0;
  for (Node& statement : node.body) {
    if (statement.is(Kind::AnnotatedAssign) &&
        statement.as<AnnotatedAssign>().annotation->number > 0)
      ++certain;
  }
  return certain < node.annotations.items.size;
}

constexpr uint32_t bit(FunctionPart part) { return 1U << static_cast<uint32_t>(part); }

}  // namespace

StringId Generator::qualify(Generator* parent, StringId name) {
  if (parent == nullptr) return name;
  Type outer = parent->code_.scope().type;
  Definition* definition = code_.scope().definition;
  bool is_global = definition != nullptr && definition->target != nullptr &&
                   definition->target->symbol->is_global;
  if (outer == Type::Module || is_global) return name;
  return check(
      source_.intern({source_.strings()[parent->qualified_name_],
                      outer == Type::Function ? ".<locals>." : ".", source_.strings()[name]}));
}

void Generator::prologue() {
  Scope& scope = code_.scope();
  for (Symbol* symbol = scope.slots; symbol != nullptr; symbol = symbol->next_slot) {
    if (symbol->is_cell && !symbol->scope->is_inlined()) emit(Op::MakeCell, symbol->slot);
  }
  if (scope.has_captures) emit(Op::CopyCaptures);
  if (kind_of(scope) != CodeKind::Function) {
    emit(Op::MakeGenerator);
    emit(Op::Pop);
  }
}

Assembly Generator::finish(Constant doc) {
  load_none();
  emit(Op::Return);
  Assembly assembly = code_.finish();
  if (assembly.unit == nullptr) return assembly;
  CodeUnit& unit = *assembly.unit;
  unit.name = name_;
  unit.qualified_name = qualified_name_;
  unit.doc = doc;
  Type type = code_.scope().type;
  unit.shape.kind = kind_of(code_.scope());
  if (type == Type::Class || (type == Type::Module && generation_.options.takes_namespace)) {
    unit.shape.scope = ScopeKind::Namespace;
  } else if (type == Type::Module) {
    unit.shape.scope = ScopeKind::Module;
  }
  // The hidden parameter: a namespace, an iterator, or an annotation's index.
  if (unit.shape.scope != ScopeKind::Module) unit.shape.positional = 1;
  return assembly;
}

Constant Generator::docstring(Nodes<> body) {
  if (body.empty() || !body.first->is(Kind::Evaluate)) return {};
  Node& value = *body.first->as<Wrapper>().value;
  if (!is_literal(value, Literal::Type::Str)) return {};
  Text text(source_.meter());
  check(append_dedented(text, source_.strings()[value.as<Literal>().string]));
  return {Constant::Kind::Str, check(source_.strings().intern_copy(text.view()))};
}

const CodeUnit* Generator::top_level(Nodes<> body) {
  bool has_result = generation_.options.mode != CompileMode::Module && !body.empty() &&
                    body.last->is(Kind::Evaluate);
  Constant doc = has_result && body.size == 1 ? Constant{} : docstring(body);
  if (doc.kind == Constant::Kind::Str) {
    load(doc);
    if (generation_.options.takes_namespace) {
      store_in_namespace(intern("__doc__"));
    } else {
      code_.emit_global(Op::StoreGlobal, intern("__doc__"));
    }
  }
  if (has_result) body.last->kind = Kind::Return;
  statements(body);
  return finish(doc).unit;
}

void Generator::function(Function& node) {
  for (Node& decorator : node.decorators) expression(decorator);
  function_value(&node);
  decorate(node.decorators.first);
  locate(node);
  store_name(*node.target);
}

// Applies the decorators from `decorator` on, last first.
void Generator::decorate(Node* decorator) {
  Vec<Node*, 8> waiting(source_.meter());
  for (; decorator != nullptr && enter(*decorator); decorator = decorator->next) {
    check(waiting.push(decorator));
  }
  while (!waiting.empty()) {
    locate(*waiting.pop());
    emit(Op::Call, 1);
  }
}

// Pushes None when there is no function.
void Generator::function_value(Function* node) {
  if (node == nullptr) return load_none();
  uint32_t parts = defaults(*node);
  locate(*node);
  if (node->type_scope != nullptr) {
    type_parameters(*node);
    parts |= bit(FunctionPart::TypeParameters);
  }
  if (!node->annotations.items.empty()) {
    annotations(node->annotations, node->where.line);
    parts |= bit(FunctionPart::Annotations);
  }
  make_function(*node->scope, node->name, first_line(*node),
                [node](Generator& child) { return child.function_body(*node); });
  for (FunctionPart part : {FunctionPart::Annotations, FunctionPart::TypeParameters,
                            FunctionPart::KeywordDefaults, FunctionPart::Defaults}) {
    if ((parts & bit(part)) != 0) emit(Op::SetFunctionPart, static_cast<uint32_t>(part));
  }
}

// Pushes the defaults, and gives the bits of the parts that they make.
uint32_t Generator::defaults(Function& node) {
  uint32_t positional = 0;
  for (Parameter& parameter : node.positional) {
    if (parameter.default_value == nullptr) continue;
    expression(*parameter.default_value);
    ++positional;
  }
  if (positional > 0) emit(Op::BuildTuple, positional);
  uint32_t named = 0;
  for (Parameter& parameter : node.keyword_only) {
    if (parameter.default_value == nullptr) continue;
    load_string(parameter.name->id);
    expression(*parameter.default_value);
    ++named;
  }
  if (named > 0) emit(Op::BuildDict, named);
  return (positional > 0 ? bit(FunctionPart::Defaults) : 0) |
         (named > 0 ? bit(FunctionPart::KeywordDefaults) : 0);
}

Assembly Generator::function_body(Function& node) {
  Constant doc = docstring(node.body);
  if (node.is(Kind::Lambda)) {
    type_expression(*node.body.first);
    emit(Op::Return);
  } else {
    statements(node.body);
  }
  Assembly assembly = finish(doc);
  if (assembly.unit == nullptr) return assembly;
  CodeShape& shape = assembly.unit->shape;
  shape.positional_only = node.positional_only;
  shape.positional = node.positional.size;
  shape.keyword_only = node.keyword_only.size;
  shape.has_star_args = node.star_args != nullptr;
  shape.has_star_keywords = node.star_keywords != nullptr;
  return assembly;
}

void Generator::class_definition(Class& node) {
  for (Node& decorator : node.decorators) expression(decorator);
  locate(node);
  bool is_generic = node.type_scope != nullptr;
  load(is_generic ? Intrinsic::BuildGenericClass : Intrinsic::BuildClass);
  if (is_generic) type_parameters(node);
  make_function(*node.scope, node.name, first_line(node),
                [&node](Generator& child) { return child.class_body(node); });
  load_string(node.name);
  call(node, node.arguments, is_generic ? 3 : 2, false);
  decorate(node.decorators.first);
  locate(node);
  store_name(*node.target);
}

Assembly Generator::class_body(Class& node) {
  if (Symbol* cell = node.scope->namespace_cell) {
    emit(Op::LoadLocal, 0);
    emit(Op::StoreCell, cell->slot);
  }
  code_.emit_global(Op::LoadGlobal, intern("__name__"));
  store_in_namespace(intern("__module__"));
  load_string(qualified_name_);
  store_in_namespace(intern("__qualname__"));
  if (Constant doc = docstring(node.body); doc.kind == Constant::Kind::Str) {
    load(doc);
    store_in_namespace(intern("__doc__"));
  }
  if (may_skip_annotations(node)) {
    reached_annotations_ = code_.take_temporaries(1);
    emit(Op::BuildSet, 0);
    emit(Op::StoreLocal, reached_annotations_);
  }
  statements(node.body);
  if (!node.annotations.items.empty()) {
    annotations(node.annotations, node.where.line);
    if (reached_annotations_ != 0) {
      emit(Op::LoadLocal, reached_annotations_);
      emit(Op::BuildList, 2);
    }
    store_in_namespace(intern("__annotate__"));
  }
  if (Symbol* cell = node.scope->class_cell) {
    emit(Op::LoadLocal, cell->slot);
    store_in_namespace(intern("__classcell__"));
  }
  return finish();
}

// Binds them, and pushes a tuple of them.
void Generator::type_parameters(Definition& node) {
  if (node.type_scope != nullptr) open_inlined(*node.type_scope);
  for (TypeParameter& parameter : node.type_parameters) {
    load(Intrinsic::NewTypeParameter);
    load_string(parameter.spelling);
    load_integer(parameter.stars);
    function_value(parameter.has_constraints ? nullptr : parameter.bound);
    function_value(parameter.has_constraints ? parameter.bound : nullptr);
    function_value(parameter.default_value);
    emit(Op::Call, 5);
    emit(Op::Copy, 1);
    store_name(*parameter.name);
  }
  emit(Op::BuildTuple, node.type_parameters.size);
}

void Generator::type_alias(TypeAlias& node) {
  load(Intrinsic::NewTypeAlias);
  load_string(node.name);
  type_parameters(node);
  function_value(node.value);
  emit(Op::Call, 3);
  store_name(*node.target);
}

// An expression, or `*Ts`, which stands for its one item.
void Generator::type_expression(Node& node) {
  if (!node.is(Kind::Starred)) return expression(node);
  expression(*node.as<Wrapper>().value);
  emit(Op::Unpack, 1);
}

// Pushes what src/builtins/prelude/annotations.py reads: a tuple of names and texts in turn, or a
// function that evaluates the annotation of a given index and gives that tuple for any other.
void Generator::annotations(Annotations& node, uint32_t line) {
  if (node.scope == nullptr) return load_annotation_texts(node);
  make_function(*node.scope, intern("__annotate__"), line,
                [&node](Generator& child) { return child.annotations_body(node); });
}

void Generator::load_annotation_texts(Annotations& node) {
  std::span<Constant> texts = allocate_constants(size_t{2} * node.items.size);
  auto item = node.items.begin();
  for (size_t at = 0; at < texts.size(); at += 2, ++item) {
    texts[at] = {Constant::Kind::Str, (*item).name};
    texts[at + 1] = {Constant::Kind::Str, intern((*item).text)};
  }
  load({.kind = Constant::Kind::Tuple, .items = texts});
}

Assembly Generator::annotations_body(Annotations& node) {
  int64_t index = 0;
  for (Annotation& item : node.items) {
    Label next;
    emit(Op::LoadLocal, 0);
    load_integer(index++);
    emit(Op::Equal);
    jump_on_top(false, next);
    type_expression(*item.value);
    emit(Op::Return);
    code_.bind(next);
  }
  load_annotation_texts(node);
  emit(Op::Return);
  return finish();
}

}  // namespace cloche::syntax
