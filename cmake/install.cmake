# `cmake --install`, after which find_package(cloche) gives the target cloche::cloche.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/cloche)
set_target_properties(cloche_embed PROPERTIES EXPORT_NAME cloche)
install(TARGETS ${CLOCHE_LAYERS} cloche_fmt cloche_re2 EXPORT cloche
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT cloche NAMESPACE cloche:: FILE cloche-targets.cmake DESTINATION ${package_folder})
install(DIRECTORY include/cloche TYPE INCLUDE PATTERN internal EXCLUDE)
if(CLOCHE_BUILD_COMMAND)
  install(TARGETS cloche)
endif()

file(CONFIGURE OUTPUT cloche-config.cmake @ONLY CONTENT [[
include(CMakeFindDependencyMacro)
@CLOCHE_FIND_DEPENDENCIES@
include("${CMAKE_CURRENT_LIST_DIR}/cloche-targets.cmake")
]])
write_basic_package_version_file(cloche-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/cloche-config.cmake
  ${PROJECT_BINARY_DIR}/cloche-config-version.cmake DESTINATION ${package_folder})
