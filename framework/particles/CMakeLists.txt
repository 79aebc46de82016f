weir_add_part(particles balance.c fields.c halo.c monitor.c order.c ownership.c population.c)
target_link_libraries(weir_particles PUBLIC weir_device)
weir_add_device_code(particles kernels.c)
