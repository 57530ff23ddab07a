# Script mode: installs the build in BUILD under FOLDER, then builds and runs each of the examples
# against that copy alone.
file(REMOVE_RECURSE ${FOLDER})
function(run)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE printed COMMAND_ERROR_IS_FATAL ANY
    ECHO_OUTPUT_VARIABLE)
  set(printed ${printed} PARENT_SCOPE)
endfunction()

run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${FOLDER}/prefix)
foreach(language c cpp)
  # Without -fno-lto, GCC would optimise the whole engine again.
  run(${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR}/../examples/${language} -B ${FOLDER}/${language}
    -G ${GENERATOR} --no-warn-unused-cli -DCMAKE_PREFIX_PATH=${FOLDER}/prefix
    -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_EXE_LINKER_FLAGS=-fno-lto)
  run(${CMAKE_COMMAND} --build ${FOLDER}/${language})
  run(${FOLDER}/${language}/orders)
  if(NOT printed MATCHES "^2 orders\n(total: )?155\n$")
    message(FATAL_ERROR "examples/${language} printed the wrong result")
  endif()
endforeach()
