weir_add_test(debug test_debug.c LIBRARIES weir_tools)
add_dependencies(test_debug weir_command weir_plugins)
set_tests_properties(debug PROPERTIES LABELS long)

# Never built: it tells editors and clang-tidy how the plugin that the test hands to weir is compiled.
add_library(weir_debugged_plugin OBJECT EXCLUDE_FROM_ALL buggy.c)
target_link_libraries(weir_debugged_plugin PRIVATE weir::sdk)
