# weir_add_part(NAME SOURCES...): one folder of the host, as the static library weir_NAME.
function(weir_add_part name)
  add_library(weir_${name} STATIC ${ARGN})
  target_include_directories(weir_${name} PUBLIC ${PROJECT_SOURCE_DIR}/framework)
  target_link_libraries(weir_${name} PUBLIC weir::sdk OpenMP::OpenMP_C m ${CMAKE_DL_LIBS})
endfunction()

# weir_add_module(NAME SOURCES...): code with a heavy dependency, which the host loads only when a case needs it.
function(weir_add_module name)
  add_library(weir_module_${name} MODULE ${ARGN})
  target_include_directories(weir_module_${name} PRIVATE ${PROJECT_SOURCE_DIR}/framework)
  target_link_libraries(weir_module_${name} PRIVATE weir::sdk)
  set_target_properties(weir_module_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${WEIR_LIBRARY_FOLDER}/modules)
  install(TARGETS weir_module_${name} DESTINATION ${WEIR_LIBRARY_FOLDER}/modules)
endfunction()

weir_add_part(common common/report.c common/team.c)
target_compile_definitions(weir_common PRIVATE WEIR_VERSION="${PROJECT_VERSION}")
add_subdirectory(input)
add_subdirectory(geometry)
add_subdirectory(engine)
add_subdirectory(output)
add_subdirectory(cuda)

set(parts weir_common weir_input weir_geometry weir_engine weir_output)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(weir SHARED ${objects})
target_link_libraries(weir PUBLIC weir::sdk PRIVATE ${parts})
add_dependencies(weir host_arrays host_lists host_geometry host_particles)
add_subdirectory(mpi)
