#include "base/text/text.hpp"

#include <boost/nowide/utf/convert.hpp>
#include <cstring>

namespace lazuli {
namespace {

/// For texts of one size, and at least that of a word.
template <class Word>
bool same_words(std::string_view left, std::string_view right) {
  constexpr Word kEach = Word(-1) / 0xFF;
  const auto same_at = [&](std::size_t place) {
    Word one = 0;
    Word other = 0;
    std::memcpy(&one, &left[place], sizeof one);
    std::memcpy(&other, &right[place], sizeof other);
    if (one == other) return true;
    // They may differ only in the bit of the case, and only where there is a letter.
    const Word lower = (one | (0x20 * kEach)) & (0x7F * kEach);
    const Word letters =
        (lower + ((0x80 - 'a') * kEach)) & ~(lower + ((0x7F - 'z') * kEach)) & ~one;
    return ((one ^ other) & ~((letters & (0x80 * kEach)) >> 2)) == 0;
  };
  const std::size_t last = left.size() - sizeof(Word);
  if (!same_at(last)) return false;
  for (std::size_t place = 0; place < last; place += sizeof(Word)) {
    if (!same_at(place)) return false;
  }
  return true;
}

}  // namespace

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = to_lower(letter);
  return lower;
}

// Every lookup of a header ends here, so it takes several letters at a time.
bool detail::same_letters(std::string_view left, std::string_view right) {
  if (left.size() >= sizeof(std::uint64_t)) return same_words<std::uint64_t>(left, right);
  if (left.size() >= sizeof(std::uint32_t)) return same_words<std::uint32_t>(left, right);
  return std::equal(left.begin(), left.end(), right.begin(),
                    [](char one, char other) { return to_lower(one) == to_lower(other); });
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
  while (!text.empty() && ' ' <= text.front() && text.front() <= '~') text.remove_prefix(1);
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
