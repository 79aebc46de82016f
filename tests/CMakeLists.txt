pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# weir_add_test(NAME SOURCES... [LIBRARIES ...]): a CMocka program. Exit status 77 reports it as skipped.
# It lies beside libweir, so that a test linked to the host's static parts finds the plugins and modules too.
function(weir_add_test name)
  cmake_parse_arguments(TEST "" "" LIBRARIES ${ARGN})
  add_executable(test_${name} ${TEST_UNPARSED_ARGUMENTS})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE ${TEST_LIBRARIES} weir_test_support)
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 ENVIRONMENT OMP_NUM_THREADS=1)
endfunction()

add_library(weir_test_support STATIC support/support.c)
target_include_directories(weir_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(weir_test_support PUBLIC PkgConfig::CMOCKA m)
target_compile_definitions(weir_test_support PUBLIC SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" BUILD_FOLDER="${PROJECT_BINARY_DIR}"
                           WEIR_COMMAND="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/weir")

add_library(weir_test_flow STATIC support/flow.c)
target_link_libraries(weir_test_flow PUBLIC weir weir_test_support)
add_dependencies(weir_test_flow weir_plugins)

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(file IN LISTS folders)
  get_filename_component(folder ${file} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
