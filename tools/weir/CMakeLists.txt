# The command: a folder for each subcommand, and shared/ for what several of them use.

# GLib is for the command alone: it ends the process when memory runs out, which a library must not do.
pkg_check_modules(COMMAND_LIBRARIES REQUIRED IMPORTED_TARGET glib-2.0>=2.68 jansson)

# Everything but main(), so that tests can link it.
file(GLOB sources CONFIGURE_DEPENDS */*.c shared/*/*.c)
add_library(weir_tools STATIC ${sources})
target_include_directories(weir_tools PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/framework
                                      PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(weir_tools PUBLIC weir::sdk weir PkgConfig::COMMAND_LIBRARIES m)

file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(shared/compiler/settings.h.in shared/compiler/settings.h @ONLY)

# embed(SOURCE FOLDER FILE...): SOURCE takes in these files with EMBED(), so that the command needs none beside it.
function(embed source folder)
  list(TRANSFORM ARGN PREPEND ${folder}/ OUTPUT_VARIABLE files)
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${files}" COMPILE_DEFINITIONS EMBEDDED="${folder}")
endfunction()
embed(bench/benchmarks.c ${PROJECT_SOURCE_DIR}/configs benchmarks/column3d.ini benchmarks/column-defaults.ini
      benchmarks/cube.ini benchmarks/flood.ini papers/zhu-dam-break.ini validation/standing-wave.ini
      validation/taylor-green.ini)
embed(new/new.c ${CMAKE_CURRENT_SOURCE_DIR}/new/templates boundary.c effect.c neighbours.c smoothing.c solver.c)
embed(shared/report/page.c ${CMAKE_CURRENT_SOURCE_DIR}/shared/report page.css page.js marks.js painter.js player.js)

# Never built: it tells editors and clang-tidy how the templates are compiled.
file(GLOB templates new/templates/*.c)
add_library(weir_templates OBJECT EXCLUDE_FROM_ALL ${templates})
target_link_libraries(weir_templates PRIVATE weir::sdk)

add_executable(weir_command main.c)
target_link_libraries(weir_command PRIVATE weir_tools)
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(weir_command PROPERTIES OUTPUT_NAME weir INSTALL_RPATH "$ORIGIN/${to_libraries}")
install(TARGETS weir_command)
