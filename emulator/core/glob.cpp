#include "emulator/core/glob.hpp"

#include "emulator/core/names.hpp"
#include "emulator/core/text.hpp"

namespace lazuli {

void check_resource_glob(const std::string& pattern) {
  const std::string_view name = cut(pattern, '/').first;
  const bool possible =
      has_wildcard(name) ? name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-*?[]!$") ==
                               std::string::npos
                         : name.starts_with('$') || check_resource_name(name).ok();
  if (possible) return;
  throw InputError("the resource '" + pattern +
                   "' can never match: names have 3 to 63 lower-case letters, digits and dashes");
}

}  // namespace lazuli
