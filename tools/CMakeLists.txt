# Everything but main(), so that tests can link it. Each folder below adds its sources with target_sources().
add_library(weir_tools STATIC cases.c check.c messages.c options.c plugins.c progress.c ranks.c run.c spawn.c)
target_include_directories(weir_tools PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/framework)
target_link_libraries(weir_tools PUBLIC weir::sdk $<TARGET_NAME_IF_EXISTS:weir> m)

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(file IN LISTS folders)
  get_filename_component(folder ${file} DIRECTORY)
  add_subdirectory(${folder})
endforeach()

if(TARGET weir)
  add_executable(weir_command main.c)
  target_link_libraries(weir_command PRIVATE weir_tools)
  file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(weir_command PROPERTIES OUTPUT_NAME weir INSTALL_RPATH "$ORIGIN/${to_libraries}")
  install(TARGETS weir_command)
endif()
