weir_add_test(pipelines test_pipelines.c LIBRARIES weir_test_flow)
set_tests_properties(pipelines PROPERTIES LABELS long)
