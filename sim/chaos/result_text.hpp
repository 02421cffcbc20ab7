#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "lazuli/run.hpp"

namespace lazuli::sim {

/// What the blob or entity that `write` wrote holds at the end. Absent if it is gone.
std::optional<std::string> final_text(const Entry& write, const Subject& target,
                                      const AccountState& state);
/// Out of base64, gzip and zlib. Empty if that is no text, or longer than `longest`.
std::string readable_text(std::string_view bytes, std::size_t longest);

/// The runs of letters. Those with a digit in them, as in a time or an id, are left out.
std::set<std::string> words_in(std::string_view text);
ResultForm form_of(std::string_view text);

}  // namespace lazuli::sim
