find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# One test program for each library, from the folder of the same name.
function(lazuli_tests library)
  file(GLOB sources CONFIGURE_DEPENDS ${library}/*.cpp)
  lazuli_executable(${library}_tests ${sources})
  target_link_libraries(${library}_tests PRIVATE lazuli::${library} GTest::gmock_main)
  # Assertions compile three times faster unoptimised, and the libraries do the work.
  target_compile_options(${library}_tests PRIVATE -O0)
  gtest_discover_tests(${library}_tests DISCOVERY_MODE PRE_TEST)
endfunction()

lazuli_tests(emulator)
