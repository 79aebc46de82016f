add_library(validation_cases STATIC cases.c trial.c)
target_include_directories(validation_cases PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(validation_cases PRIVATE CASES_FOLDER="${PROJECT_SOURCE_DIR}/configs/validation")
target_link_libraries(validation_cases PUBLIC weir m)
add_dependencies(validation_cases weir_plugins)

add_executable(validation_score score.c)
target_link_libraries(validation_score PRIVATE validation_cases)
