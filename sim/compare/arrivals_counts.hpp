#pragma once

#include <string_view>
#include <vector>

#include "sim/compare/arrivals_layout.hpp"

namespace lazuli::sim {

/// The arrivals of a file whose rows have these `times`, in the file's order: one for each row, or
/// as many as its column of counts says. Throws `InputError` if it may be either.
Arrivals count_arrivals(std::string_view text, const ArrivalsLayout& layout,
                        std::vector<Duration> times, const ArrivalsHints& hints);

}  // namespace lazuli::sim
