# A sanitized library cannot be linked by an outsider's plain build.
if(NOT WEIR_SANITIZE)
  weir_add_test(package test_package.c)
  target_compile_definitions(test_package PRIVATE CMAKE="${CMAKE_COMMAND}" CPACK="${CMAKE_CPACK_COMMAND}"
                             LIBRARIES="${CMAKE_INSTALL_LIBDIR}" VERSION="${PROJECT_VERSION}")
  set_tests_properties(package PROPERTIES LABELS long)
endif()
