#pragma once

#include <string_view>

namespace lazuli {

/// Whether C# allows `name`, which has to be UTF-8 and not empty. Azure holds a property's name to
/// that rule.
bool is_identifier(std::string_view name);

}  // namespace lazuli
