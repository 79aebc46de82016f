# Everything but main(), so that tests can link it. Each folder below adds its sources with target_sources().
add_library(weir_tools STATIC cases.c messages.c options.c progress.c spawn.c)
target_include_directories(weir_tools PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(weir_tools PUBLIC weir::sdk $<TARGET_NAME_IF_EXISTS:weir> m)

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(file IN LISTS folders)
  get_filename_component(folder ${file} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
