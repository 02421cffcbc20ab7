#pragma once

#include <boost/json/object.hpp>
#include <string>

namespace lazuli::cli {

/// The control API's counters as a table, with their cost and hints.
std::string counters_text(const boost::json::object& counters);

}  // namespace lazuli::cli
