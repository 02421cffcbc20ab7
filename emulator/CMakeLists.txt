file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
lazuli_library(emulator ${sources})
target_compile_definitions(lazuli_emulator PRIVATE
  BOOST_ASIO_SEPARATE_COMPILATION BOOST_BEAST_SEPARATE_COMPILATION)
target_link_libraries(lazuli_emulator PRIVATE
  Boost::json Boost::url date::date EXPAT::EXPAT lazuli::fmt OpenSSL::SSL lazuli::pugixml
  SQLite::SQLite3 Threads::Threads)
target_include_directories(lazuli_emulator SYSTEM PRIVATE ${TOML_INCLUDE_DIR})
lazuli_embed(lazuli_emulator ${CHART_JS} control/openapi.json
  control/pages/page.css control/pages/page.js
  control/pages/dashboard.html control/pages/dashboard.css control/pages/dashboard.js)
