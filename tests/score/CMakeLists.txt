foreach(name score docs)
  weir_add_test(score_${name} test_${name}.c)
  add_dependencies(test_score_${name} weir_command weir_plugins)
endforeach()
set_tests_properties(score_score score_docs PROPERTIES LABELS long)
weir_add_test(score_ranking test_ranking.c LIBRARIES weir_tools)

# Never built: it tells editors and clang-tidy how the plugins that the tests hand to weir are compiled.
add_library(weir_scored_plugins OBJECT EXCLUDE_FROM_ALL faulty.c ${PROJECT_SOURCE_DIR}/docs/examples/wall/dynamic.c)
target_link_libraries(weir_scored_plugins PRIVATE weir::sdk)
