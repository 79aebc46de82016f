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

# weir_add_device_code(PART SOURCES...): the host's own passes and kernels, which are built the way plugins are.
function(weir_add_device_code part)
  foreach(source IN LISTS ARGN)
    get_filename_component(stem ${source} NAME_WE)
    set(name ${part}_${stem})
    weir_add_plugin(${name} ${source} INCLUDE ${PROJECT_SOURCE_DIR}/framework)
    set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${WEIR_LIBRARY_FOLDER}/modules)
    install(TARGETS ${name} DESTINATION ${WEIR_LIBRARY_FOLDER}/modules)
    set_property(GLOBAL APPEND PROPERTY WEIR_HOST_MODULES ${name})
  endforeach()
endfunction()

# Each folder uses only those before it.
foreach(folder base waves config plugins device geometry particles neighbours walls bodies setup simulation output)
  add_subdirectory(${folder})
endforeach()

set(parts base waves config catalog device geometry particles neighbours walls bodies setup simulation output)
list(TRANSFORM parts PREPEND weir_)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(weir SHARED ${objects})
target_link_libraries(weir PUBLIC weir::sdk PRIVATE ${parts})
get_property(host_modules GLOBAL PROPERTY WEIR_HOST_MODULES)
add_dependencies(weir ${host_modules})
foreach(module mesh ode cuda mpi)
  if(TARGET weir_module_${module})
    add_dependencies(weir weir_module_${module})
  endif()
endforeach()
