pkg_check_modules(TEXT_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL inih icu-uc muparser)
find_library(CSV_LIBRARY csv REQUIRED)

weir_add_part(config case.c case_check.c case_write.c columns.c config.c config_file.c formula.c keys.c motion.c reference.c
              table.c text.c value.c)
target_link_libraries(weir_config PUBLIC weir_waves PRIVATE PkgConfig::TEXT_LIBRARIES ${CSV_LIBRARY})
