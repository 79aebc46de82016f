file(GLOB templates templates/*.c)
target_sources(weir_tools PRIVATE new.c)
set_source_files_properties(new.c TARGET_DIRECTORY weir_tools PROPERTIES OBJECT_DEPENDS "${templates}"
                            COMPILE_DEFINITIONS TEMPLATES="${CMAKE_CURRENT_SOURCE_DIR}/templates")

# Never built: it tells editors and clang-tidy how the templates are compiled.
add_library(weir_templates OBJECT EXCLUDE_FROM_ALL ${templates})
target_link_libraries(weir_templates PRIVATE weir::sdk)
