#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/compare/arrivals_file.hpp"
#include "sim/compare/rows.hpp"

namespace lazuli::sim {

/// Where a file keeps its times.
struct ArrivalsLayout {
  /// Works it out from the first rows. Throws `InputError` if there is no such place, or several.
  static ArrivalsLayout of(std::string_view text, const ArrivalsHints& hints);

  /// Visits the rows below the title and the header.
  void read(std::string_view text, const RowVisitor& visit) const;
  [[nodiscard]] std::string time_in(const Row& row) const;

  /// 0 for JSON.
  char separator = 0;
  std::size_t column = 0;
  /// The column holds the date, and the next one the time of day.
  bool split = false;
  bool numeric = false;
  std::string header{};
  std::size_t first_line = 0;
};

}  // namespace lazuli::sim
