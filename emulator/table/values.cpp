#include "emulator/table/values.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cstring>
#include <utility>

#include "base/crypto.hpp"
#include "base/text/text.hpp"
#include "base/time_format.hpp"

namespace lazuli {
namespace {

namespace chrono = std::chrono;

constexpr auto kDigitPairs = [] {
  std::array<char, 200> pairs{};
  for (std::size_t number = 0; number < 100; ++number) {
    pairs.at(2 * number) = static_cast<char>('0' + (number / 10));
    pairs.at((2 * number) + 1) = static_cast<char>('0' + (number % 10));
  }
  return pairs;
}();

void put_two_digits(char& first, std::uint32_t number) {
  std::memcpy(&first, &kDigitPairs[std::size_t{2} * (number % 100)], 2);
}

std::optional<Guid> parse_guid(std::string_view text) {
  Guid guid;
  if (text.size() != guid.letters.size()) return std::nullopt;
  for (std::size_t place = 0; place < text.size(); ++place) {
    const char letter = guid.letters.at(place) = to_lower(text[place]);
    const bool between_groups = place == 8 || place == 13 || place == 18 || place == 23;
    const bool is_hex = is_digit(letter) || ('a' <= letter && letter <= 'f');
    if (between_groups ? letter != '-' : !is_hex) return std::nullopt;
  }
  return guid;
}

}  // namespace

std::string Entity::why_not_got(std::string_view name) const {
  const std::optional<PropertyValue> value = properties.find(name);
  if (!value) return "the entity has no " + std::string(name);
  return "the entity's " + std::string(name) + " has the type " +
         std::string(name_of(type_of(*value)));
}

std::string Entity::etag() const {
  std::string text;
  DateTimeText(timestamp).append_tag(text, "W/\"", "\"");
  return text;
}

std::optional<PropertyValue> parse_value(EdmType type, std::string_view text) {
  switch (type) {
    case EdmType::string:
      return std::string(text);
    case EdmType::boolean:
      if (equal_ignoring_case(text, "true")) return true;
      if (equal_ignoring_case(text, "false")) return false;
      break;
    case EdmType::int32:
      return parse_number<std::int32_t>(text);
    case EdmType::int64:
      return parse_number<std::int64_t>(text);
    case EdmType::real:
      return parse_number<double>(text);
    case EdmType::date_time:
      return parse_date_time(text);
    case EdmType::guid:
      return parse_guid(text);
    case EdmType::binary:
      if (auto bytes = from_base64(text)) return Binary{*std::move(bytes)};
      break;
  }
  return std::nullopt;
}

std::optional<DateTime> parse_date_time(std::string_view text) {
  static constexpr std::array<std::string_view, 7> kFormats{
      "%FT%R:%SZ", "%FT%R:%S%Ez", "%FT%R:%S", "%FT%RZ", "%FT%R%Ez", "%FT%R", "%F"};
  return read_time(text, kFormats);
}

DateTimeText::DateTimeText(DateTime time) {
  constexpr std::string_view kForm = "0000-00-00T00:00:00.0000000";
  const auto days = chrono::floor<chrono::days>(time);
  const chrono::year_month_day date(days);
  const auto whole = chrono::floor<chrono::seconds>(time);
  const auto seconds = static_cast<std::uint32_t>((whole - days).count());
  const auto ticks = static_cast<std::uint32_t>((time - whole).count());
  const auto year = static_cast<std::uint32_t>(int{date.year()});
  std::ranges::copy(kForm, letters_.begin());
  put_two_digits(letters_[0], year / 100);
  put_two_digits(letters_[2], year);
  put_two_digits(letters_[5], unsigned{date.month()});
  put_two_digits(letters_[8], unsigned{date.day()});
  put_two_digits(letters_[11], seconds / 3600);
  put_two_digits(letters_[14], seconds / 60 % 60);
  put_two_digits(letters_[17], seconds % 60);
  put_two_digits(letters_[20], ticks / 100'000);
  put_two_digits(letters_[22], ticks / 1000);
  put_two_digits(letters_[24], ticks / 10);
  letters_[26] = static_cast<char>('0' + (ticks % 10));
  size_ = kForm.size();
  while (letters_[size_ - 1] == '0') --size_;
  if (letters_[size_ - 1] == '.') --size_;
  letters_[size_++] = 'Z';
}

void DateTimeText::append_tag(std::string& out, std::string_view before,
                              std::string_view after) const {
  const char* text = letters_.data();
  append_all(out, before, "datetime'", std::string_view(text, 13), "%3A",
             std::string_view(text + 14, 2), "%3A", view().substr(17), "'", after);
}

// Clients that get no metadata make an ETag from the timestamp, each with its own spelling.
std::optional<DateTime> parse_etag(std::string_view etag) {
  constexpr std::string_view kStart = "W/\"datetime'";
  constexpr std::string_view kEnd = "'\"";
  if (!etag.starts_with(kStart)) return std::nullopt;
  etag.remove_prefix(kStart.size());
  if (!etag.ends_with(kEnd)) return std::nullopt;
  std::string time(etag.substr(0, etag.size() - kEnd.size()));
  for (const char* colon : {"%3A", "%3a"}) boost::algorithm::replace_all(time, colon, ":");
  return parse_date_time(time);
}

std::optional<std::string> take_quoted(std::string_view& text) {
  if (!text.starts_with('\'')) return std::nullopt;
  std::string content;
  while (true) {
    const std::size_t end = text.find('\'', 1);
    if (end == std::string_view::npos) return std::nullopt;
    content += text.substr(1, end - 1);
    text.remove_prefix(end + 1);
    if (!text.starts_with('\'')) return content;
    content += '\'';
  }
}

std::strong_ordering compare_text(std::string_view left, std::string_view right) {
  constexpr std::size_t kWord = 8;
  while (std::min(left.size(), right.size()) >= kWord &&
         std::memcmp(left.data(), right.data(), kWord) == 0) {
    left.remove_prefix(kWord);
    right.remove_prefix(kWord);
  }
  const auto [one, other] = std::ranges::mismatch(left, right);
  if (one == left.end() || other == right.end()) return left.size() <=> right.size();
  // U+E000 to U+FFFF, which start with these bytes, come after the surrogates of all that is
  // higher.
  const auto rank = [](char letter) {
    const unsigned byte = static_cast<unsigned char>(letter);
    return byte == 0xEE || byte == 0xEF ? byte + 0x100 : byte;
  };
  return rank(*one) <=> rank(*other);
}

bool ends_before(const KeyRange& range, KeyView key) {
  if (!range.last_partition) return false;
  if (range.last_row) return KeyView(*range.last_partition, *range.last_row) < key;
  return std::is_lt(compare_text(*range.last_partition, key.partition));
}

Error with_message(const ErrorKind& kind, std::string_view message) {
  Error error(kind);
  error.message = message;
  return error;
}

std::string cited(std::string_view text) {
  constexpr std::size_t kLongest = 300;
  return "'" + valid_utf8(text.substr(0, kLongest)) + (text.size() > kLongest ? "...'" : "'");
}

}  // namespace lazuli
