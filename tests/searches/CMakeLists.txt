foreach(name scatter spread)
  weir_add_plugin(searches_${name} ${name}.c OUTPUT_NAME ${name})
  set_target_properties(searches_${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/plugins)
endforeach()

weir_add_test(searches test_searches.c LIBRARIES weir_test_flow)
target_compile_definitions(test_searches PRIVATE TEST_PLUGINS="${CMAKE_CURRENT_BINARY_DIR}/plugins")
add_dependencies(test_searches searches_scatter searches_spread)
