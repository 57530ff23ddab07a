#include "compiler/disassembler.h"

#include <fmt/format.h>

#include "compiler/intrinsics.h"
#include "compiler/opcode_table.h"
#include "support/float_text.h"

namespace cloche {
namespace {

constexpr std::string_view kIntrinsicPaths[] = {
#define X(name, path) path,
    CLOCHE_INTRINSICS(X)
#undef X
};

class Listing {
 public:
  Listing(const Program& program, Text& out) : strings_(program.strings), out_(out) {}

  // The compiler's nesting limit bounds the recursion.
  Status unit(const CodeUnit& code) {
    TRY(out_.add(strings_[code.qualified_name]));
    TRY(print(": locals {}, stack {}\n", code.locals.size(), code.shape.max_stack));
    std::span<const LineRun> lines = code.lines;
    for (uint32_t position = 0; position < code.instructions.size(); ++position) {
      bool starts_line = !lines.empty() && lines[0].start == position;
      TRY(starts_line ? print("{:5}", lines[0].line) : out_.append(5, ' '));
      if (starts_line) lines = lines.subspan(1);
      TRY(instruction(code, position));
    }
    for (const Handler& handler : code.handlers) {
      TRY(print("  {} to {} is handled at {}, depth {}\n", handler.start, handler.end - 1,
                handler.target, handler.depth));
    }
    for (const CodeUnit* child : code.children) {
      TRY(out_.add('\n'));
      TRY(unit(*child));
    }
    return {};
  }

 private:
  // For short pieces only.
  template <class... Parts>
  Status print(fmt::format_string<Parts...> format, Parts&&... parts) {
    char piece[96];
    TRY(out_.meter().charge(16));
    char* end = fmt::format_to_n(piece, sizeof piece, format, std::forward<Parts>(parts)...).out;
    return out_.add({piece, static_cast<size_t>(end - piece)});
  }

  Status instruction(const CodeUnit& code, uint32_t position) {
    const OpcodeRow& row = row_of(op_of(code.instructions[position]));
    TRY(print("{:6}  {}", position, row.name));
    if (row.operand != Operand::None) TRY(out_.add(' '));
    TRY(operand(code, position, row.operand));
    return out_.add('\n');
  }

  Status operand(const CodeUnit& code, uint32_t position, Operand kind) {
    uint32_t argument = argument_of(code.instructions[position]);
    // clang-format off
    switch (kind) {
      case Operand::None: return {};
      case Operand::Number: return print("{}", argument);
      case Operand::Constant: return constant(code.constants[argument]);
      case Operand::Local: return out_.add(strings_[code.locals[argument]]);
      case Operand::Global: return out_.add(strings_[code.globals[argument]]);
      case Operand::Site: return out_.add(strings_[code.sites[argument]]);
      case Operand::Child: return out_.add(strings_[code.children[argument]->qualified_name]);
      case Operand::Intrinsic: return out_.add(kIntrinsicPaths[argument]);
      case Operand::Forward: return print("to {}", position + 1 + argument);
      case Operand::Backward: return print("to {}", position + 1 - argument);
    }
    // clang-format on
    return {};
  }

  Status constant(const Constant& value) {
    using enum Constant::Kind;
    // clang-format off
    switch (value.kind) {
      case None: return out_.add("None");
      case True: return out_.add("True");
      case False: return out_.add("False");
      case Ellipsis: return out_.add("...");
      case Int: return print("{}", value.integer);
      case BigInt: return magnitude(strings_[value.string]);
      case Float: return float_text::append_repr(out_, value.real);
      case Imaginary: return print("{}j", value.real);
      case Str: return quoted("'", strings_[value.string]);
      case Bytes: return quoted("b'", strings_[value.string]);
      case Tuple: return items("(", value, value.items.size() == 1 ? ",)" : ")");
      case FrozenSet: return items("{", value, "}");
    }
    // clang-format on
    return {};
  }

  Status magnitude(std::string_view bytes) {
    TRY(out_.add("0x"));
    for (size_t at = bytes.size(); at-- > 0;) TRY(print("{:02x}", static_cast<uint8_t>(bytes[at])));
    return {};
  }

  Status quoted(std::string_view opening, std::string_view text) {
    TRY(out_.meter().charge(text.size()));
    TRY(out_.add(opening));
    for (char byte : text) {
      bool is_plain = byte >= ' ' && byte <= '~' && byte != '\'' && byte != '\\';
      TRY(is_plain ? out_.add(byte) : print("\\x{:02x}", static_cast<uint8_t>(byte)));
    }
    return out_.add('\'');
  }

  Status items(std::string_view opening, const Constant& value, std::string_view closing) {
    TRY(out_.add(opening));
    for (const Constant& item : value.items) {
      if (&item != value.items.data()) TRY(out_.add(", "));
      TRY(constant(item));
    }
    return out_.add(closing);
  }

  std::span<const std::string_view> strings_;
  Text& out_;
};

}  // namespace

Status disassemble(const Program& program, Text& out) {
  return Listing(program, out).unit(*program.top_level);
}

}  // namespace cloche
