weir_add_part(setup packing.c paddles.c pour.c scene.c)
target_link_libraries(weir_setup PUBLIC weir_walls)
weir_add_device_code(setup passes.c)
