#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/compare/arrivals_file.hpp"
#include "sim/compare/rows.hpp"

namespace lazuli::sim {

/// `TimeGenerated [UTC]` becomes `timegenerated`.
std::string bare_name(std::string_view header);

/// Where a file keeps its times.
struct ArrivalsLayout {
  /// Works it out from the first rows. Throws `InputError` if there is no such place, or several.
  static ArrivalsLayout of(std::string_view text, const ArrivalsHints& hints);

  /// Visits the rows below the title and the header.
  void read(std::string_view text, const RowVisitor& visit) const;
  [[nodiscard]] std::string time_in(const Row& row) const;
  /// Of the column of times; empty if the file has none.
  [[nodiscard]] std::string_view header() const {
    return column < headers.size() ? std::string_view(headers[column]) : std::string_view();
  }
  /// A column's header, or else its number, for a message.
  [[nodiscard]] std::string label_of(std::size_t place) const;

  /// 0 for JSON.
  char separator = 0;
  std::size_t column = 0;
  /// The column holds the date, and the next one the time of day.
  bool split = false;
  bool numeric = false;
  std::vector<std::string> headers{};
  std::size_t first_line = 0;
};

}  // namespace lazuli::sim
