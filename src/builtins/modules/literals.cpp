// _literals: decides whether source is one that ast.literal_eval() may evaluate.
#include "parser/parser.h"
#include "vm/binder.h"

namespace cloche {
namespace {

using NodeKind = syntax::Kind;
using LiteralType = syntax::Literal::Type;
using syntax::Node;
using syntax::TokenKind;

// What CPython's tree calls a node.
std::string_view class_name(NodeKind kind) {
  struct Naming {
    NodeKind kind;
    std::string_view name;
  };
  using enum syntax::Kind;
  // clang-format off
  constexpr Naming kNamings[] = {
      {Literal, "Constant"}, {Unary, "UnaryOp"}, {Compare, "Compare"}, {Conditional, "IfExp"},
      {Walrus, "NamedExpr"}, {Dict, "Dict"}, {Binary, "BinOp"}, {Attribute, "Attribute"},
      {Subscript, "Subscript"}, {Call, "Call"}, {And, "BoolOp"}, {Or, "BoolOp"}, {Tuple, "Tuple"},
      {List, "List"}, {Set, "Set"}, {FormatString, "JoinedStr"}, {Template, "TemplateStr"},
      {Starred, "Starred"}, {Await, "Await"}, {Yield, "Yield"}, {YieldFrom, "YieldFrom"},
      {ListComprehension, "ListComp"}, {SetComprehension, "SetComp"},
      {DictComprehension, "DictComp"}, {GeneratorExpression, "GeneratorExp"}, {Lambda, "Lambda"},
  };
  // clang-format on
  for (const Naming& naming : kNamings) {
    if (naming.kind == kind) return naming.name;
  }
  return "AST";
}

bool is_real(Node& node) {
  return is_literal(node, LiteralType::Int) || is_literal(node, LiteralType::BigInt) ||
         is_literal(node, LiteralType::Float);
}

bool is_number(Node& node) { return is_real(node) || is_literal(node, LiteralType::Imaginary); }

bool is_sign(TokenKind op) { return op == TokenKind::Plus || op == TokenKind::Minus; }

// The operand of a sign, or else the node itself.
Node& unsigned_part(Node& node) {
  bool is_signed = node.is(NodeKind::Unary) && is_sign(node.as<syntax::Unary>().op);
  return is_signed ? *node.as<syntax::Unary>().operand : node;
}

class Checker {
 public:
  Checker(Vm& vm, syntax::Source& source) : vm_(vm), source_(source) {}

  // Raises ValueError for the first part of `node` that is not a literal.
  Status check(Node& node) {
    auto level = TRY(vm_.descend(" while checking a literal"));
    TRY(vm_.charge());
    switch (node.kind) {
      case NodeKind::Literal:
        return is_number(node) ? check_number(node) : Status{};
      case NodeKind::Tuple:
      case NodeKind::List:
      case NodeKind::Set:
        for (Node& item : node.as<syntax::Sequence>().items) TRY(check(item));
        return {};
      case NodeKind::Dict:
        return check_entries(node.as<syntax::Dict>());
      case NodeKind::Call:
        return is_empty_set(node.as<syntax::Call>()) ? Status{} : refuse(node);
      case NodeKind::Binary:
        return check_complex(node.as<syntax::Binary>());
      default:
        return check_number(unsigned_part(node));
    }
  }

 private:
  Status check_entries(syntax::Dict& dict) {
    for (syntax::Entry& entry : dict.entries) {
      if (entry.key == nullptr) return vm_.raise(Exc::ValueError, "malformed node or string: None");
      TRY(check(*entry.key));
      TRY(check(*entry.value));
    }
    return {};
  }

  Status check_complex(syntax::Binary& sum) {
    if (!is_sign(sum.op)) return refuse(sum);
    Node& real = unsigned_part(*sum.left);
    TRY(check_number(real));
    TRY(check_number(*sum.right));
    return is_real(real) && is_literal(*sum.right, LiteralType::Imaginary) ? Status{} : refuse(sum);
  }

  // The parser folds some arithmetic into one literal, so only its text tells `3` from `1 + 2`.
  Status check_number(Node& node) {
    if (!is_number(node)) return refuse(node);
    std::string_view text = source_.text(node.where);
    size_t digits = text.find_first_of(".0123456789");
    std::string_view prefix = text.substr(0, digits);
    bool is_integer = is_literal(node, LiteralType::Int);
    if (is_integer && text.find_first_of("+-*/%&|^<>", digits) != text.npos) {
      return refuse(node, NodeKind::Binary);
    }
    bool has_one_sign = prefix.find_first_of("+-") == prefix.find_last_of("+-");
    return has_one_sign && prefix.find('~') == prefix.npos ? Status{}
                                                           : refuse(node, NodeKind::Unary);
  }

  bool is_empty_set(syntax::Call& call) {
    return call.left->is(NodeKind::Name) && source_.text(call.left->where) == "set" &&
           call.arguments.positional.empty() && call.arguments.keywords.empty();
  }

  Status refuse(Node& node) { return refuse(node, node.kind); }

  Status refuse(Node& node, NodeKind kind) {
    if (kind == NodeKind::Name) {
      return vm_.raise(Exc::ValueError,
                       "malformed node or string on line {}: Name(id='{}', ctx=Load())",
                       node.where.line, source_.text(node.where));
    }
    return vm_.raise(Exc::ValueError, "malformed node or string on line {}: {}(...)",
                     node.where.line, class_name(kind));
  }

  Vm& vm_;
  syntax::Source& source_;
};

Result<syntax::Module> parse(syntax::Source& source, std::string_view text) {
  TRY(source.load(text));
  return syntax::parse_expression(source);
}

// False for text that does not parse.
Result<bool> check_literal(Vm& vm, const Str& text) {
  Arena arena(vm.meter());
  Diagnostic fault;
  syntax::Source source(arena, fault);
  Result<syntax::Module> module = parse(source, text.view());
  if (vm.meter().stopped() != Stop::None) return Failure{};
  if (!module.ok()) return false;
  TRY(Checker(vm, source).check(*module.take().body.first->as<syntax::Wrapper>().value));
  return true;
}

constexpr Member kMembers[] = {function<check_literal>("check_literal(text, /)")};

}  // namespace

extern constinit const ModuleSpec kLiteralsModule{.name = "_literals", .members = kMembers};

}  // namespace cloche
