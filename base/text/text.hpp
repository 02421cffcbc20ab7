#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace lazuli {

/// The number that the whole of `text` spells.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return number;
}

// ASCII only, whatever the locale: these serve protocol names, not prose.
constexpr bool is_digit(char letter) { return '0' <= letter && letter <= '9'; }
constexpr bool is_lower(char letter) { return 'a' <= letter && letter <= 'z'; }
constexpr char to_lower(char letter) {
  return 'A' <= letter && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}
std::string to_lower(std::string_view text);
namespace detail {
/// For two texts of one size, which is not 0.
bool same_letters(std::string_view left, std::string_view right);
}  // namespace detail
inline bool equal_ignoring_case(std::string_view left, std::string_view right) {
  return left.size() == right.size() && (left.empty() || detail::same_letters(left, right));
}

/// Appends texts, of which none may point into `out`. It makes room once for all of them.
template <class... Texts>
[[gnu::always_inline]] inline void append_all(std::string& out, const Texts&... texts) {
  [&out](const auto... views) __attribute__((always_inline)) {
    const std::size_t start = out.size();
    out.append((views.size() + ...), '\0');
    char* room = &out[start];
    ((room += views.copy(room, views.size())), ...);
  }(std::string_view(texts)...);
}

constexpr std::string_view trim(std::string_view text) {
  const auto is_space = [](char letter) {
    return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
  };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

/// What comes before and after the first `separator`; with none, everything comes before.
constexpr std::pair<std::string_view, std::string_view> cut(std::string_view text, char separator) {
  const std::size_t place = text.find(separator);
  if (place == std::string_view::npos) return {text, {}};
  return {text.substr(0, place), text.substr(place + 1)};
}

/// The trimmed items of a list, without the empty ones.
std::vector<std::string_view> split_list(std::string_view text, char separator = ',');

/// With U+FFFD in place of whatever is not UTF-8.
std::string valid_utf8(std::string_view text);
/// Whether `text` is UTF-8 and holds only characters that XML 1.0 allows.
bool is_xml_text(std::string_view text);
/// Whether `text` can be sent both as a header's value and in XML.
bool is_header_text(std::string_view text);

}  // namespace lazuli
