set(WEIR_NVCC "") # this plugin runs on the CPU alone
weir_add_plugin(fixture_troubled troubled.c OUTPUT_NAME troubled)
set_target_properties(fixture_troubled PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/plugins)

foreach(name batch rewrite)
  add_executable(mpi_${name} ${name}.c)
  set_target_properties(mpi_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(mpi_${name} PRIVATE weir)
endforeach()

foreach(name flows command files)
  weir_add_test(mpi_${name} test_${name}.c LIBRARIES weir_test_flow weir_tools)
  add_dependencies(test_mpi_${name} weir_command mpi_batch mpi_rewrite fixture_troubled fixture_soaking fixture_trailing devices_modules)
  target_compile_definitions(test_mpi_${name} PRIVATE MPI_MODULE="${PROJECT_BINARY_DIR}/${WEIR_LIBRARY_FOLDER}/modules/mpi.so"
                             ODE_MODULE="${PROJECT_BINARY_DIR}/${WEIR_LIBRARY_FOLDER}/modules/ode.so")
  set_tests_properties(mpi_${name} PROPERTIES PROCESSORS 4) # ranks that wait for a core slow all the others
endforeach()

find_package(MPI COMPONENTS C QUIET)
if(MPI_C_FOUND)
  add_executable(mpi_pieces pieces.c ${PROJECT_SOURCE_DIR}/framework/base/mpi/mpi.c)
  set_target_properties(mpi_pieces PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_definitions(mpi_pieces PRIVATE LONGEST_MESSAGE=1024)
  target_link_libraries(mpi_pieces PRIVATE weir_base MPI::MPI_C)
  add_executable(mpi_lattice lattice.c ${PROJECT_SOURCE_DIR}/framework/base/mpi/mpi.c)
  set_target_properties(mpi_lattice PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(mpi_lattice PRIVATE weir_walls MPI::MPI_C)
  add_dependencies(test_mpi_flows mpi_lattice)
  add_library(mpi_strict MODULE strict.c)
  set_target_properties(mpi_strict PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(mpi_strict PRIVATE MPI::MPI_C ${CMAKE_DL_LIBS})
  add_dependencies(test_mpi_command mpi_pieces mpi_strict)
endif()
