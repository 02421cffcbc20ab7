file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
lazuli_library(emulator ${sources})
target_compile_definitions(lazuli_emulator PRIVATE
  BOOST_ASIO_SEPARATE_COMPILATION BOOST_BEAST_SEPARATE_COMPILATION)
target_link_libraries(lazuli_emulator PRIVATE
  Boost::json Boost::url date::date EXPAT::EXPAT fmt::fmt OpenSSL::SSL pugixml::pugixml
  SQLite::SQLite3 Threads::Threads tomlplusplus::tomlplusplus)
lazuli_embed(lazuli_emulator ${CHART_JS} control/openapi.json
  control/pages/page.css control/pages/page.js
  control/pages/dashboard.html control/pages/dashboard.css control/pages/dashboard.js)
