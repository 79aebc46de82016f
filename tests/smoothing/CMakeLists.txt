weir_add_test(smoothing test_smoothing.c LIBRARIES weir_test_flow)
