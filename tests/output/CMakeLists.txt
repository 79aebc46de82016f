set(WEIR_NVCC "") # these plugins run on the CPU alone
set(fixtures ${CMAKE_CURRENT_BINARY_DIR}/plugins)
foreach(name soaking trailing)
  weir_add_plugin(fixture_${name} ${name}.c OUTPUT_NAME ${name})
  set_target_properties(fixture_${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${fixtures})
endforeach()

weir_add_test(output_statistics test_statistics.c LIBRARIES weir_output)

foreach(name resume mishaps folder batches meshio)
  weir_add_test(output_${name} test_${name}.c LIBRARIES weir_test_flow)
  add_dependencies(test_output_${name} weir_command fixture_soaking fixture_trailing)
endforeach()
