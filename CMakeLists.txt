cmake_minimum_required(VERSION 3.21)
if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_CURRENT_BINARY_DIR)
  message(FATAL_ERROR "weir is built in a folder of its own. Remove CMakeCache.txt and CMakeFiles, and run: cmake -B build")
endif()
project(weir VERSION 0.1.0 DESCRIPTION "A plugin-based SPH fluid framework" LANGUAGES C)

option(WEIR_WERROR "Treat warnings as errors" OFF)
option(WEIR_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(WEIR_CUDA "Build the GPU code if nvcc is found" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
option(BUILD_TESTING "Build the tests, which need CMocka" ON)
enable_testing()
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(PkgConfig REQUIRED)

# The build tree is laid out like an installed copy, so that one rule finds plugins, modules and headers in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR})
set(WEIR_LIBRARY_FOLDER ${CMAKE_INSTALL_LIBDIR}/weir)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_INCLUDEDIR} SYMBOLIC)

add_compile_definitions(_GNU_SOURCE)
add_compile_options("$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wshadow;-Wstrict-prototypes>")
if(WEIR_WERROR)
  add_compile_options($<$<COMPILE_LANGUAGE:C>:-Werror>)
endif()
if(WEIR_SANITIZE)
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:-fsanitize=address,undefined;-fno-sanitize-recover=all;-g1;-O1>")
  add_link_options(-fsanitize=address,undefined)
  # Passes are inlined whole, and with these checks they compile nine times as slowly. Bounds are still checked.
  set(WEIR_SANITIZED_PLUGIN_FLAGS -O1 -fno-sanitize=pointer-overflow,null,alignment,object-size
                                  -fno-sanitize-address-use-after-scope)
endif()

add_library(weir_sdk INTERFACE)
add_library(weir::sdk ALIAS weir_sdk)
set_target_properties(weir_sdk PROPERTIES EXPORT_NAME sdk)
target_include_directories(weir_sdk INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                              $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
include(tools/cmake/WeirPlugin.cmake)

add_subdirectory(framework)
add_subdirectory(plugins)
add_subdirectory(tools/weir)
include(tools/cmake/Packaging.cmake)
if(BUILD_TESTING)
  add_subdirectory(docs/examples/embed)
  add_subdirectory(tests)
endif()
