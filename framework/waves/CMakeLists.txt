weir_add_part(waves absorber.c theory.c wavemaker.c)
target_link_libraries(weir_waves PUBLIC weir_base)
