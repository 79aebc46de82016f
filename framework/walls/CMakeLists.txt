weir_add_part(walls drivers.c guard.c loads.c rebuild.c site_homes.c site_order.c sites.c walls.c)
target_link_libraries(weir_walls PUBLIC weir_neighbours weir_geometry)
weir_add_device_code(walls kernels.c passes.c ${PROJECT_SOURCE_DIR}/plugins/standard_force.c)
