target_sources(weir_tools PRIVATE bench.c benchmarks.c figures.c timing.c)

# The assembler embeds the scenes in benchmarks.c, so that the command needs no file.
set(scenes benchmarks/column3d.ini benchmarks/cube.ini papers/zhu-dam-break.ini)
list(TRANSFORM scenes PREPEND ${PROJECT_SOURCE_DIR}/configs/)
set_source_files_properties(benchmarks.c TARGET_DIRECTORY weir_tools PROPERTIES OBJECT_DEPENDS "${scenes}"
                            COMPILE_DEFINITIONS CONFIGS="${PROJECT_SOURCE_DIR}/configs")
