weir_add_test(embedding test_embedding.c LIBRARIES weir_test_flow)
