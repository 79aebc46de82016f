file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(settings.h.in build/settings.h @ONLY)
target_include_directories(weir_tools PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_sources(weir_tools PRIVATE build.c cache.c compile.c diagnostics.c inputs.c texts.c)
