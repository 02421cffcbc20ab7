#include "base/text/text.hpp"

#include <boost/nowide/utf/convert.hpp>
#include <cstring>

namespace lazuli {

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = to_lower(letter);
  return lower;
}

// Every lookup of a header ends here, so it takes eight letters at a time.
bool detail::same_letters(std::string_view left, std::string_view right) {
  constexpr std::uint64_t kEach = 0x0101'0101'0101'0101;
  const auto lower_word = [](const char& first) {
    std::uint64_t word = 0;
    std::memcpy(&word, &first, sizeof word);
    const std::uint64_t low_bits = word & (0x7F * kEach);
    const std::uint64_t capitals =
        (low_bits + ((0x80 - 'A') * kEach)) & ~(low_bits + ((0x7F - 'Z') * kEach)) & ~word;
    return word | ((capitals & (0x80 * kEach)) >> 2);
  };
  if (left.size() < sizeof kEach) {
    return std::equal(left.begin(), left.end(), right.begin(),
                      [](char one, char other) { return to_lower(one) == to_lower(other); });
  }
  const std::size_t last = left.size() - sizeof kEach;
  for (std::size_t place = 0; place < last; place += sizeof kEach) {
    if (lower_word(left[place]) != lower_word(right[place])) return false;
  }
  return lower_word(left[last]) == lower_word(right[last]);
}

std::vector<std::string_view> split_list(std::string_view text, char separator) {
  std::vector<std::string_view> items;
  while (!text.empty()) {
    const auto [item, rest] = cut(text, separator);
    if (!trim(item).empty()) items.push_back(trim(item));
    text = rest;
  }
  return items;
}

std::string valid_utf8(std::string_view text) {
  return boost::nowide::utf::convert_string<char>(text.begin(), text.end());
}

bool is_xml_text(std::string_view text) {
  // Eight printable ASCII bytes at a time: no byte may have its top bit, or get it by losing 0x20.
  for (std::uint64_t word = 0; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    if (((word | (word - 0x2020'2020'2020'2020)) & 0x8080'8080'8080'8080) != 0) break;
  }
  for (const char* next = text.begin(); next != text.end();) {
    // A broken sequence decodes to a value above the last code point.
    const auto point = boost::nowide::utf::utf_traits<char>::decode(next, text.end());
    const bool allowed = point < 0x20 ? point == '\t' || point == '\n' || point == '\r'
                                      : point < 0xFFFE || (0xFFFF < point && point <= 0x10FFFF);
    if (!allowed) return false;
  }
  return true;
}

bool is_header_text(std::string_view text) {
  return std::ranges::none_of(text, [](char letter) { return letter == '\r' || letter == '\n'; }) &&
         is_xml_text(text);
}

}  // namespace lazuli
