set(WEIR_VECTOR_SETS 1 2 3) # this plugin tests each set, whichever the others are built for
weir_add_plugin(devices_kernels kernels.c)
set_target_properties(devices_kernels PROPERTIES LIBRARY_OUTPUT_DIRECTORY
                                                 ${PROJECT_BINARY_DIR}/${WEIR_LIBRARY_FOLDER}/modules)

add_library(devices_rig STATIC rig.c)
target_link_libraries(devices_rig PUBLIC weir_base weir_test_support)

add_library(devices_sealed STATIC sealed.c)
target_include_directories(devices_sealed PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(devices_sealed PUBLIC weir_base)

# add_device(NAME SOURCE): a module for --device NAME, which is not installed.
add_custom_target(devices_modules)
function(add_device name source)
  add_library(devices_module_${name} MODULE ${source})
  target_link_libraries(devices_module_${name} PRIVATE devices_sealed)
  set_target_properties(devices_module_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${WEIR_LIBRARY_FOLDER}/modules)
  add_dependencies(devices_modules devices_module_${name})
endfunction()

add_device(sealed sealed_module.c)
weir_add_test(devices_sealed test_sealed.c LIBRARIES devices_rig devices_sealed)
add_dependencies(test_devices_sealed devices_kernels)

set(modules cuda)
if(TARGET weir_module_cuda)
  list(APPEND modules mock-cuda)
  add_device(mock-cuda mock.c)
  add_dependencies(devices_modules weir_module_cuda)
  weir_add_test(devices_mock test_mock.c mock.c LIBRARIES devices_rig devices_sealed)
  add_dependencies(test_devices_mock devices_kernels)
  foreach(target devices_module_mock-cuda test_devices_mock)
    target_include_directories(${target} SYSTEM PRIVATE $<TARGET_PROPERTY:weir_module_cuda,INCLUDE_DIRECTORIES>)
  endforeach()
endif()

# These tests take a device's name, and use a test device without one.
function(repeat_on_devices test)
  add_dependencies(test_${test} devices_modules)
  foreach(device IN LISTS ARGN)
    add_test(NAME ${test}_${device} COMMAND test_${test} ${device})
    set_tests_properties(${test}_${device} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
  endforeach()
endfunction()

weir_add_test(devices_contract test_contract.c LIBRARIES devices_rig weir_device)
add_dependencies(test_devices_contract devices_kernels)
repeat_on_devices(devices_contract scalar baseline avx2 avx512 ${modules})

weir_add_test(devices_runtime test_runtime.c LIBRARIES weir_device)

weir_add_test(devices_simulations test_simulations.c LIBRARIES weir)
target_include_directories(test_devices_simulations PRIVATE ${PROJECT_SOURCE_DIR}/framework)
add_dependencies(test_devices_simulations weir_plugins weir_command)
# The mock card runs on the sealed device, so one of the two is enough for these long tests.
target_compile_definitions(test_devices_simulations PRIVATE MOCK_MODULE="${WEIR_LIBRARY_FOLDER}/modules/mock-cuda.so"
                           DEFAULT_DEVICE="$<IF:$<TARGET_EXISTS:weir_module_cuda>,mock-cuda,sealed>")
repeat_on_devices(devices_simulations cuda)
