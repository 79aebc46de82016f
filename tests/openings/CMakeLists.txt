foreach(name flows scenes mistakes bytes)
  weir_add_test(openings_${name} test_${name}.c LIBRARIES weir_test_flow)
endforeach()
set_tests_properties(openings_flows PROPERTIES LABELS long)

weir_add_plugin(rain ${PROJECT_SOURCE_DIR}/docs/examples/effect/rain.c)
set_target_properties(rain PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/plugins)
add_dependencies(test_openings_bytes rain weir_command)
target_compile_definitions(test_openings_bytes PRIVATE RAIN_FOLDER="${CMAKE_CURRENT_BINARY_DIR}/plugins"
                           MPI_MODULE="${PROJECT_BINARY_DIR}/${WEIR_LIBRARY_FOLDER}/modules/mpi.so")
