cmake_minimum_required(VERSION 3.25)
project(orders LANGUAGES CXX)

set(LAZULI_GIT_URL "" CACHE STRING "Build Lazuli from this repository, in place of an installed one")
set(LAZULI_GIT_TAG main CACHE STRING "The branch, tag or commit to build")
if(LAZULI_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(lazuli GIT_REPOSITORY ${LAZULI_GIT_URL} GIT_TAG ${LAZULI_GIT_TAG})
  FetchContent_MakeAvailable(lazuli)
elseif(NOT TARGET lazuli::emulator)
  find_package(lazuli CONFIG REQUIRED)
endif()

find_package(GTest CONFIG REQUIRED)
add_executable(orders_test orders_test.cpp)
target_link_libraries(orders_test PRIVATE lazuli::emulator GTest::gtest_main)

enable_testing()
add_test(NAME orders COMMAND orders_test)
