weir_add_test(solvers test_solvers.c LIBRARIES weir_test_flow)
weir_add_test(solvers_deep test_deep.c LIBRARIES weir_test_flow)
set_tests_properties(solvers_deep PROPERTIES LABELS long)
