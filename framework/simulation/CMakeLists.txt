weir_add_part(simulation absorption.c bodies.c calls.c effects.c flows.c gauges.c open.c openings.c probes.c read.c
              restore.c save.c step.c write.c)
target_link_libraries(weir_simulation PUBLIC weir_bodies weir_setup)
weir_add_device_code(simulation effect_passes.c opening_passes.c passes.c probe_passes.c)

get_property(modules GLOBAL PROPERTY WEIR_HOST_MODULES)
list(JOIN modules "\",\"" names)
target_compile_definitions(weir_simulation PRIVATE "HOST_MODULES=\"${names}\"")
