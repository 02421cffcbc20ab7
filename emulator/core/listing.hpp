#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "emulator/core/result.hpp"

namespace lazuli {

inline constexpr std::int64_t kLargestPage = 5000;

/// Which page of a listing to give.
struct PageQuery {
  std::string prefix{};
  /// The `next_marker` of the page before.
  std::string marker{};
  std::int64_t max_results = kLargestPage;

  [[nodiscard]] const std::string& first_name() const { return std::max(prefix, marker); }

  [[nodiscard]] Result<std::size_t> page_size() const {
    constexpr ParameterRange kAllowed{"maxresults", 1, std::numeric_limits<std::int32_t>::max()};
    if (!kAllowed.contains(max_results)) return out_of_range(kAllowed, max_results);
    return static_cast<std::size_t>(std::min(max_results, kLargestPage));
  }
};

template <class Item>
struct Page {
  std::vector<Item> items{};
  /// Empty on the last page.
  std::string next_marker{};
};

/// One page of a map that is ordered by name.
template <class Item, class Map, class Describe>
Result<Page<Item>> page_of(const Map& map, const PageQuery& query, Describe describe) {
  const auto size = query.page_size();
  if (!size) return size.error();
  Page<Item> page;
  for (auto next = map.lower_bound(query.first_name());
       next != map.end() && next->first.starts_with(query.prefix); ++next) {
    if (page.items.size() == *size) {
      page.next_marker = next->first;
      break;
    }
    page.items.push_back(describe(next->second));
  }
  return page;
}

}  // namespace lazuli
