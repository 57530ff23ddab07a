#include "compiler/compiler.h"

#include "compiler/generator.h"
#include "compiler/verifier.h"
#include "parser/parser.h"

namespace cloche {

Result<const Program*> compile_source(Arena& arena, std::string_view text, CompileOptions options,
                                      Diagnostic& diagnostic) {
  using namespace syntax;
  constexpr uint64_t kNodesPerByte = 32;
  constexpr uint64_t kSpareNodes = 100'000;

  Source source(arena, diagnostic);
  TRY(source.load(text));
  Module module = TRY(options.mode == CompileMode::Expression ? parse_expression(source)
                                                              : parse_module(source));
  Scope* scope = TRY(resolve_scopes(source, module, options));

  Generation generation{Workspace(source), options, kSpareNodes + kNodesPerByte * text.size()};
  StringId name = TRY(source.strings().intern("<module>"));
  const CodeUnit* unit = Generator(generation, nullptr, *scope, name, 1).top_level(module.body);
  if (unit == nullptr) return Failure{};
  const Program* program = TRY(arena.make<Program>(source.text(), source.strings().all(), unit));
#ifndef NDEBUG
  // A meter of its own keeps step counts the same in every build.
  Meter unlimited;
  auto fault = verify(unlimited, *program);
  if (!fault.ok()) return source.meter().stop(Stop::Memory);
  CLOCHE_CHECK(fault.take().empty());
#endif
  return program;
}

}  // namespace cloche
