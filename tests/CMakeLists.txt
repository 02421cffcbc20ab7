find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# One test program for each folder.
function(lazuli_tests folder library)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  lazuli_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE lazuli::${library} GTest::gmock_main)
  # Assertions compile three times faster unoptimised, and the libraries do the work.
  target_compile_options(${folder}_tests PRIVATE -O0)
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST)
endfunction()

lazuli_tests(emulator emulator)
lazuli_tests(patterns sim)
lazuli_tests(sim sim)

add_subdirectory(fuzz)
