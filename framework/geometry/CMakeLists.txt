weir_add_part(geometry assemble.c cover.c distance.c ducts.c elements.c fill.c head.c mass.c mesh.c outline.c
              paddle_site.c periodic.c pose.c region.c shape.c shells.c store.c surface.c sweep.c thin.c touch.c tree.c
              wall_sites.c water_ranks.c water_sites.c wetted.c)
target_link_libraries(weir_geometry PUBLIC weir_catalog)
target_compile_options(weir_geometry PRIVATE -fno-math-errno)

pkg_check_modules(ASSIMP IMPORTED_TARGET assimp)
if(ASSIMP_FOUND)
  weir_add_module(mesh mesh_module.c)
  target_link_libraries(weir_module_mesh PRIVATE PkgConfig::ASSIMP)
endif()
