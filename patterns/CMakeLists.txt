file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
lazuli_library(patterns ${sources})
target_link_libraries(lazuli_patterns
  PUBLIC lazuli::emulator Boost::headers
  PRIVATE Boost::json lazuli::fmt lazuli::pugixml)
