#include "compiler/disassembler.h"

#include <fmt/compile.h>

#include "compiler/intrinsics.h"
#include "compiler/opcode_table.h"
#include "support/ascii.h"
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
    TRY(print(FMT_COMPILE(": locals {}, stack {}\n"), code.locals.size(), code.shape.max_stack));
    std::span<const LineRun> lines = code.lines;
    for (uint32_t position = 0; position < code.instructions.size(); ++position) {
      bool starts_line = !lines.empty() && lines[0].start == position;
      TRY(starts_line ? in_column(5, lines[0].line) : out_.append(5, ' '));
      if (starts_line) lines = lines.subspan(1);
      TRY(instruction(code, position));
    }
    for (const Handler& handler : code.handlers) {
      TRY(print(FMT_COMPILE("  {} to {} is handled at {}, depth {}\n"), handler.start,
                handler.end - 1, handler.target, handler.depth));
    }
    for (const CodeUnit* child : code.children) {
      TRY(out_.add('\n'));
      TRY(unit(*child));
    }
    return {};
  }

 private:
  // For short pieces only.
  Status print(auto format, auto... parts) {
    char piece[96];
    TRY(out_.meter().charge(16));
    char* end = fmt::format_to_n(piece, sizeof piece, format, parts...).out;
    return out_.add({piece, static_cast<size_t>(end - piece)});
  }

  Status in_column(size_t width, uint32_t number) {
    size_t size = fmt::format_int(number).size();
    TRY(out_.append(width - std::min(size, width), ' '));
    return print(FMT_COMPILE("{}"), number);
  }

  Status hexadecimal(std::string_view prefix, char byte) {
    using ascii::kHexDigits;
    auto bits = static_cast<uint8_t>(byte);
    return print(FMT_COMPILE("{}{}{}"), prefix, kHexDigits[bits >> 4], kHexDigits[bits & 15]);
  }

  Status instruction(const CodeUnit& code, uint32_t position) {
    const OpcodeRow& row = row_of(op_of(code.instructions[position]));
    TRY(in_column(6, position));
    TRY(print(FMT_COMPILE("  {}"), row.name));
    if (row.operand != Operand::None) TRY(out_.add(' '));
    TRY(operand(code, position, row.operand));
    return out_.add('\n');
  }

  Status operand(const CodeUnit& code, uint32_t position, Operand kind) {
    uint32_t argument = argument_of(code.instructions[position]);
    // clang-format off
    switch (kind) {
      case Operand::None: return {};
      case Operand::Number: return print(FMT_COMPILE("{}"), argument);
      case Operand::Constant: return constant(code.constants[argument]);
      case Operand::Local: return out_.add(strings_[code.locals[argument]]);
      case Operand::Global: return out_.add(strings_[code.globals[argument]]);
      case Operand::Site: return out_.add(strings_[code.sites[argument]]);
      case Operand::Child: return out_.add(strings_[code.children[argument]->qualified_name]);
      case Operand::Intrinsic: return out_.add(kIntrinsicPaths[argument]);
      case Operand::Forward: return print(FMT_COMPILE("to {}"), position + 1 + argument);
      case Operand::Backward: return print(FMT_COMPILE("to {}"), position + 1 - argument);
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
      case Int: return print(FMT_COMPILE("{}"), value.integer);
      case BigInt: return magnitude(strings_[value.string]);
      case Float: return float_text::append_repr(out_, value.real);
      case Imaginary: TRY(float_text::append(out_, value.real, {})); return out_.add('j');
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
    for (size_t at = bytes.size(); at-- > 0;) TRY(hexadecimal("", bytes[at]));
    return {};
  }

  Status quoted(std::string_view opening, std::string_view text) {
    TRY(out_.meter().charge(text.size()));
    TRY(out_.add(opening));
    for (char byte : text) {
      bool is_plain = byte >= ' ' && byte <= '~' && byte != '\'' && byte != '\\';
      TRY(is_plain ? out_.add(byte) : hexadecimal("\\x", byte));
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
