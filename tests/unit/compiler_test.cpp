#include "compiler/compiler.h"

#include <doctest/doctest.h>

#include <random>
#include <string>
#include <vector>

#include "compiler/disassembler.h"
#include "compiler/verifier.h"

namespace cloche {
namespace {

// The listing of `source`, or its error as "line:column: message".
std::string compiled(std::string_view source, CompileOptions options = {}) {
  Meter meter;
  Arena arena(meter);
  Diagnostic error;
  Result<const Program*> result = compile_source(arena, source, options, error);
  if (!result.ok()) {
    return std::to_string(error.line) + ":" + std::to_string(error.column) + ": " +
           std::string(error.message);
  }
  const Program& program = *result.take();
  CHECK(std::string(verify(meter, program).take()) == "");
  Text listing(meter);
  CHECK(disassemble(program, listing).ok());
  return std::string(listing.view());
}

bool has(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

std::string repeated(std::string_view piece, size_t count) {
  std::string text;
  while (count-- > 0) text += piece;
  return text;
}

constexpr std::string_view kSample = R"(
import a.b
@d
class C[T](B, k=1):
    x: T = f"{a!r:>{b}}"
    async def m(self, p, /, *q, r=2, **s) -> int:
        async with a as (b, *c), d:
            async for i in (j for j in q if (k := j)):
                try:
                    return [lambda: i for i in await p]
                except* E as e:
                    pass
def g(x):
    while 0 < x < 9 or not x:
        try:
            match x:
                case [1, *r] | {"k": r} if r: continue
                case C(y, z=2): break
        except A, B:
            x[1:2] += yield from f(*x, **x)
        finally:
            del x.y
)";

TEST_CASE("the annotations of functions can be dropped") {
  CompileOptions dropping{.drops_function_annotations = true};
  std::string_view annotated = "def f(a: A, /, *b: *B, c: C = 1) -> D: pass";
  CHECK(compiled(annotated, dropping) == compiled("def f(a, /, *b, c=1): pass"));
  CHECK(compiled(annotated, dropping) != compiled(annotated));
  CHECK(compiled("class C: x: A", dropping) == compiled("class C: x: A"));
}

TEST_CASE("conditions compile straight to jumps") {
  CHECK(compiled("while x not in y:\n  f(-1, k=(2, 'a'))\n") ==
        "<module>: locals 0, stack 4\n"
        "    1     0  LoadGlobal x\n"
        "          1  LoadGlobal y\n"
        "          2  In\n"
        "          3  JumpIfTrue to 11\n"
        "    2     4  LoadGlobal f\n"
        "          5  LoadConst -1\n"
        "          6  LoadConst (2, 'a')\n"
        "          7  LoadConst ('k',)\n"
        "          8  CallNamed 2\n"
        "          9  Pop\n"
        "         10  Loop to 0\n"
        "         11  LoadConst None\n"
        "         12  Return\n");
}

TEST_CASE("only a cell gives its last value and may await") {
  CHECK(!has(compiled("x"), "Pop"));
  CHECK(has(compiled("x", {CompileMode::Module}), "Pop"));
  CHECK(has(compiled("await x"), "MakeGenerator"));
  CHECK(compiled("await x", {CompileMode::Module}) == "1:1: 'await' outside function");
  CHECK(compiled("x = 1", {CompileMode::Expression}) == "1:3: invalid syntax");
}

TEST_CASE("a short program allocates nothing") {
  Meter meter;
  Arena arena(meter);
  Diagnostic error;
  CHECK(compile_source(arena, "1 + 2", {}, error).ok());
  CHECK(meter.peak() == 0);
}

TEST_CASE("source is read as people save it") {
  std::string plain = compiled("if x:\n  y = '''\n'''\n");
  CHECK(compiled("\xEF\xBB\xBFif x:\r\n\ty = '''\r\n'''") == plain);
  CHECK(compiled("if x:\r  y = '''\r'''\r") == plain);
  CHECK(compiled("x\ny = '\xE9'") ==
        "2:6: Non-UTF-8 code starting with '\\xe9' on line 2; source must be UTF-8");
  CHECK(compiled({"x\n\0", 3}) == "2:1: source code cannot contain null bytes");
  CHECK(compiled("é = 'é' ?") == "1:9: invalid syntax");
}

TEST_CASE("long chains compile, on a small operand stack") {
  constexpr size_t kLength = 5000;
  for (const std::string& source :
       {"a" + repeated(" + a", kLength), "a" + repeated(".f()[0]", kLength),
        "a" + repeated(" and a < a", kLength),
        "if a: b\n" + repeated("elif a < b: b\n", kLength)}) {
    CHECK(compiled(source).starts_with("<module>: locals 0, stack 2\n"));
  }
  CHECK(compiled("[" + repeated("a,", kLength) + "]").starts_with("<module>: locals 0, stack 256"));
  CHECK(compiled(repeated("@a\n", 20000) + "def f(): pass").starts_with("<module>: locals 0"));
}

TEST_CASE("deep nesting is a syntax error") {
  for (std::string_view piece : {"-", "not ", "lambda: ", "a if a else ", "a ** ", "lambda a="})
    CHECK(has(compiled(repeated(piece, 5000) + "a"), "nested too deeply"));
  CHECK(has(compiled(repeated("(", 5000)), "too many nested parentheses"));
  CHECK(has(compiled(repeated("f'{", 5000)), "too many nested parentheses"));
  CHECK(has(compiled("[a " + repeated("for a in a ", 5000) + "]"), "nested too deeply"));
}

TEST_CASE("copies of finally blocks are bounded") {
  auto nested = [](size_t depth) {
    std::string source;
    for (size_t level = 0; level < depth; ++level)
      source += repeated(" ", level) + "try: a\n" + repeated(" ", level) + "finally:\n";
    return compiled(source + repeated(" ", depth) + "a");
  };
  CHECK(nested(8).starts_with("<module>"));
  CHECK(has(nested(20), "nested too deeply"));
  CHECK(has(nested(21), "too many statically nested blocks"));
}

TEST_CASE("a jump that becomes a return may stay under a handler") {
  CHECK(compiled("def f(a):\n try: return 1\n finally:\n  try:\n   if a: b\n   else: c\n"
                 "  except E: pass")
            .starts_with("<module>"));
}

TEST_CASE("a name is as long as its normal form") {
  // Each of these becomes two letters of three bytes.
  CHECK(compiled(repeated("\u0958", 680)).starts_with("<module>"));
  CHECK(has(compiled(repeated("\u0958", 690)), "name is too long"));
}

TEST_CASE("text that is gone over many times costs steps each time") {
  constexpr size_t kTimes = 50;
  constexpr size_t kSize = 160'000;
  for (const std::string& source : {
           "def f():\n try:\n" + repeated("  if a: return\n", kTimes) + " finally: x = a if 0" +
               repeated(" and a", kSize / 6) + " else a",
           repeated("t'{", kTimes) + "(" + repeated(" ", kSize) + "a)" + repeated("}'", kTimes),
           repeated("{1 ", kTimes + 1) + repeated("}", kTimes + 1) + repeated("#", kSize),
       }) {
    Meter meter;
    Arena arena(meter);
    Diagnostic error;
    (void)compile_source(arena, source, {}, error);
    CAPTURE(source.substr(0, 20));
    CHECK(meter.steps() > kTimes * kSize / Meter::kBytesPerStep);
  }
}

TEST_CASE("compiling stops at any limit and frees what it took") {
  std::string source =
      repeated("def h(x):\n  return [x for x in f'{x}']\n", 20) + "\nclass K: y: int";
  for (bool limits_steps : {true, false}) {
    bool succeeded = false;
    for (uint64_t limit = 1; !succeeded; limit += limits_steps ? 7 : 499) {
      Meter meter;
      meter.start(limits_steps ? limit : Meter::kUnlimited,
                  limits_steps ? Meter::kUnlimited : limit);
      {
        Arena arena(meter);
        Diagnostic error;
        succeeded = compile_source(arena, source, {}, error).ok();
      }
      CHECK((succeeded || meter.stopped() == (limits_steps ? Stop::Steps : Stop::Memory)));
      CHECK(meter.held() == 0);
    }
  }
}

TEST_CASE("damaged source gives an error or code that verifies") {
  REQUIRE(compiled(kSample).starts_with("<module>"));
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    std::string source(kSample);
    std::string piece = source.substr(random() % source.size(), random() % 8);
    source.replace(random() % source.size(), random() % 8, piece);
    CAPTURE(source);
    CHECK(!compiled(source, {.takes_namespace = round % 2 == 0}).starts_with("0:"));
  }
}

std::string fault_in(std::vector<Instruction> code, std::vector<Handler> handlers = {},
                     CodeKind kind = CodeKind::Function) {
  Meter meter;
  StackDepths depths(meter);
  CodeOutline outline{{.kind = kind, .max_stack = 2}, code, handlers, 1};
  return std::string(verify(outline, depths).take());
}

TEST_CASE("the verifier names what is wrong") {
  constexpr Instruction kLoad = instruction(Op::LoadConst);
  constexpr Instruction kPop = instruction(Op::Pop);
  constexpr Instruction kReturn = instruction(Op::Return);
  CHECK(fault_in({kLoad, kReturn}) == "");
  CHECK(fault_in({}) == "no instructions");
  CHECK(fault_in({0xFF}) == "unknown opcode");
  CHECK(fault_in({kLoad}) == "runs off the end");
  CHECK(fault_in({kLoad, kReturn, kLoad}) == "runs off the end");
  CHECK(fault_in({kReturn}) == "stack underflow");
  CHECK(fault_in({kLoad, kLoad, kLoad, kReturn}) == "stack overflow");
  for (Instruction wrong :
       {instruction(Op::LoadConst, 1), instruction(Op::LoadLocal), instruction(Op::Jump, 1),
        instruction(Op::Loop, 2), instruction(Op::Copy, 0), instruction(Op::LoadIntrinsic, 255)}) {
    CHECK(fault_in({wrong, kReturn}) == "operand out of range");
  }
  CHECK(fault_in({kLoad, instruction(Op::Loop, 2)}) == "inconsistent stack depth");
  CHECK(fault_in({kLoad, instruction(Op::JumpIfTrue, 1), kLoad, kLoad, kReturn}) ==
        "inconsistent stack depth");
  CHECK(fault_in({kLoad, instruction(Op::Yield), kReturn}) == "cannot suspend");
  CHECK(fault_in({kLoad, kReturn}, {}, CodeKind::Generator) == "generator not made");
  CHECK(fault_in({kLoad, kReturn, kReturn}, {{0, 1, 2, 0}}) == "");
  CHECK(fault_in({kLoad, kReturn}, {{0, 2, 1, 0}}) == "handler target out of range");
  CHECK(fault_in({kLoad, kPop, kLoad, kReturn, kReturn}, {{1, 2, 4, 1}}) ==
        "stack below its handler's depth");
}

TEST_CASE("the verifier lets a prologue run only once, and under no handler") {
  constexpr Instruction kCopy = instruction(Op::CopyCaptures);
  constexpr Instruction kMake = instruction(Op::MakeGenerator);
  constexpr Instruction kPop = instruction(Op::Pop);
  constexpr Instruction kReturn = instruction(Op::Return);
  constexpr CodeKind kGenerator = CodeKind::Generator;
  CHECK(fault_in({kCopy, kMake, kPop, instruction(Op::Loop, 1)}, {}, kGenerator) == "");
  CHECK(fault_in({kMake, kPop, instruction(Op::Loop, 3)}, {}, kGenerator) ==
        "loop into the prologue");
  CHECK(fault_in({kCopy, instruction(Op::Loop, 2)}) == "loop into the prologue");
  CHECK(fault_in({kCopy, kCopy, instruction(Op::Loop, 1)}) == "misplaced CopyCaptures");
  CHECK(fault_in({kMake, kReturn}) == "misplaced MakeGenerator");
  CHECK(fault_in({kMake, kMake, kReturn}, {}, kGenerator) == "misplaced MakeGenerator");
  CHECK(fault_in({kCopy, kMake, kReturn}, {{0, 1, 2, 0}}, kGenerator) == "handler in the prologue");
}

}  // namespace
}  // namespace cloche
