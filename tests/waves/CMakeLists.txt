weir_add_test(waves_theory test_theory.c LIBRARIES weir_waves)
weir_add_test(waves_paddles test_paddles.c LIBRARIES weir_test_flow)
weir_add_test(waves_flumes test_flumes.c LIBRARIES validation_cases)
set_tests_properties(waves_flumes PROPERTIES LABELS long)
