# The wheel that pyproject.toml describes: the Python package, with a whole installed weir in its folder prefix/.
cmake_minimum_required(VERSION 3.21)
project(weir_wheel LANGUAGES NONE)

install(FILES _weir_command.py DESTINATION .)
install(CODE "string(APPEND CMAKE_INSTALL_PREFIX /weir/prefix)")

set(WEIR_BUILT "" CACHE PATH "A folder in which weir is built already; without one, it is built here")
if(WEIR_BUILT)
  install(SCRIPT ${WEIR_BUILT}/cmake_install.cmake)
else()
  set(BUILD_TESTING OFF CACHE BOOL "Build the tests")
  add_subdirectory(../.. weir)
endif()
