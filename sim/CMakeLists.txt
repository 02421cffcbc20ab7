file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
lazuli_library(sim ${sources})
target_link_libraries(lazuli_sim
  PUBLIC lazuli::patterns
  PRIVATE Boost::json lazuli::csv lazuli::fmt lazuli::pugixml)
lazuli_embed(lazuli_sim
  report/pages/costs.html report/pages/costs.js report/pages/findings.css report/pages/findings.js)
