file(GLOB sources CONFIGURE_DEPENDS *.cpp)
lazuli_executable(lazuli ${sources})
target_compile_definitions(lazuli PRIVATE LAZULI_VERSION="${PROJECT_VERSION}")
target_link_libraries(lazuli PRIVATE lazuli::sim Boost::json CLI11::CLI11 fmt::fmt)
