weir_add_test(bench test_bench.c)
add_dependencies(test_bench weir_command weir_plugins)
set_tests_properties(bench PROPERTIES LABELS long)
