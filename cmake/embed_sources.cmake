# Script mode: writes OUTPUT, a C++ table of the Python files under ROOT (src/builtins).
# prelude/x.py is the module _prelude.x, modules/a/b.py is a.b, and modules/a/__init__.py is a.
file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/*.py)
set(names "")
foreach(file IN LISTS files)
  string(REGEX REPLACE "(/__init__)?\\.py$" "" name ${file})
  string(REGEX REPLACE "^prelude" "_prelude" name ${name})
  string(REGEX REPLACE "^modules/" "" name ${name})
  string(REPLACE "/" "." name ${name})
  list(APPEND names ${name})
  set(file_of_${name} ${file})
endforeach()
list(SORT names)
set(rows "")
foreach(name IN LISTS names)
  file(READ ${ROOT}/${file_of_${name}} text)
  string(APPEND rows "    {.name = \"${name}\", .source = R\"python(${text})python\"sv},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"vm/library.h\"
using namespace std::literals;
namespace cloche {
static constinit const ModuleSpec kRows[] = {
${rows}};
extern constinit const std::span<const ModuleSpec> kSourceModules{kRows};
}
")
