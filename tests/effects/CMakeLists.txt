set(WEIR_NVCC "") # these plugins run on the CPU alone
foreach(name ballistic push)
  weir_add_plugin(fixture_${name} ${name}.c OUTPUT_NAME ${name})
  set_target_properties(fixture_${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/plugins)
endforeach()

weir_add_test(effects_contract test_contract.c LIBRARIES weir_test_flow)
add_dependencies(test_effects_contract weir_command fixture_ballistic fixture_push frozen-solver frozen-penalty
                 devices_modules mpi_batch)
target_compile_definitions(test_effects_contract PRIVATE
                           MPI_MODULE="${PROJECT_BINARY_DIR}/${WEIR_LIBRARY_FOLDER}/modules/mpi.so")

weir_add_test(effects_physics test_physics.c LIBRARIES weir_test_flow validation_cases)
set_tests_properties(effects_physics PROPERTIES LABELS long)
