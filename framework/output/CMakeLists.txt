find_package(ZLIB REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)

weir_add_part(output advance.c checkpoint.c comments.c folder.c forecast.c frames.c inputs.c migration.c run.c series.c settings.c
              start.c state.c statistics.c summary.c vtk.c write.c)
target_link_libraries(weir_output PUBLIC weir_base PRIVATE ZLIB::ZLIB PkgConfig::JANSSON)
