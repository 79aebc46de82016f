target_sources(weir_tools PRIVATE isosurface.c raytrace.c render.c selection.c surface.c)
