#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

namespace lazuli {

/// An `x-ms-version`. Rules compare it with the date of a change, so a version newer than any that
/// Lazuli knows behaves as the newest.
struct ApiVersion {
  int date;  // As yyyymmdd.

  static std::optional<ApiVersion> parse(std::string_view text);
  [[nodiscard]] std::string text() const;
  auto operator<=>(const ApiVersion&) const = default;
};

inline constexpr ApiVersion kOldestVersion{2008'10'27};
inline constexpr ApiVersion kNewestVersion{2026'10'06};

}  // namespace lazuli
