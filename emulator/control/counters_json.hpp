#pragma once

#include <boost/json/object.hpp>

#include "emulator/account/counters.hpp"

namespace lazuli::control {

boost::json::object to_json(const Counters& counters, const Profile& profile);

}  // namespace lazuli::control
