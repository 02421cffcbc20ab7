cmake_minimum_required(VERSION 3.25)
project(lazuli VERSION 0.1.0 LANGUAGES CXX)

option(LAZULI_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(LAZULI_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

add_subdirectory(emulator)
add_subdirectory(patterns)
add_subdirectory(sim)
add_subdirectory(cli)

if(LAZULI_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
  add_subdirectory(examples)
endif()
