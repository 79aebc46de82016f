# The tests of the Python package run on a wheel of this build, installed in build-python/.
if(WEIR_SANITIZE) # Python cannot load such a library
  return()
endif()
set(pytest ${PROJECT_SOURCE_DIR}/build-python/bin/pytest --quiet -p no:cacheprovider)
add_test(NAME python_install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install.sh ${PROJECT_BINARY_DIR})
add_test(NAME python_package COMMAND ${pytest} ${CMAKE_CURRENT_SOURCE_DIR} -k "not notebook")
add_test(NAME python_notebooks COMMAND ${pytest} ${CMAKE_CURRENT_SOURCE_DIR}/test_notebooks.py)
set_tests_properties(python_install PROPERTIES FIXTURES_SETUP python TIMEOUT 900)
set_tests_properties(python_package python_notebooks PROPERTIES FIXTURES_REQUIRED python TIMEOUT 900
                     ENVIRONMENT "OMP_NUM_THREADS=1;PYTHONDONTWRITEBYTECODE=")
