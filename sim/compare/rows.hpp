#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

// The rows of a CSV or JSON text. Both readers skip empty rows, and throw `InputError` with a line
// number first.
namespace lazuli::sim {

struct Row {
  std::size_t line = 0;
  std::vector<std::string> cells{};

  /// Empty past the row's end.
  [[nodiscard]] std::string_view cell(std::size_t column) const {
    return column < cells.size() ? std::string_view(cells[column]) : std::string_view();
  }
};

/// Returns false to stop the reading.
using RowVisitor = std::function<bool(const Row&)>;

void read_csv(std::string_view text, char separator, const RowVisitor& visit);

/// Where JSON begins, below any title; `npos` if the text is not JSON.
std::size_t json_start(std::string_view text);

/// Takes an object on each line, or one array of objects. The first row holds the first object's
/// keys, in lower case; nested ones are joined with dots.
void read_json_rows(std::string_view text, const RowVisitor& visit);

}  // namespace lazuli::sim
