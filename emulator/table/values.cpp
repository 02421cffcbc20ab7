#include "emulator/table/values.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <utility>

#include "base/crypto.hpp"
#include "base/text/text.hpp"
#include "base/time_format.hpp"

namespace lazuli {
namespace {

namespace chrono = std::chrono;

template <std::size_t count>
void put_digits(char* first, std::int64_t number) {
  auto rest = static_cast<std::uint32_t>(number);
#pragma GCC unroll 8
  for (std::size_t place = 1; place <= count; ++place, rest /= 10)
    first[count - place] = static_cast<char>('0' + (rest % 10));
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

const PropertyValue* Entity::find(std::string_view name) const {
  const auto found = std::ranges::find(properties, name, &Property::name);
  return found == properties.end() ? nullptr : &found->value;
}

std::string Entity::etag() const {
  std::string text;
  text.reserve(48);
  DateTimeText(timestamp).append_tag(text.append("W/\""));
  text += '"';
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
  const chrono::hh_mm_ss clock(time - days);
  std::ranges::copy(kForm, letters_.begin());
  put_digits<4>(letters_.data(), int{date.year()});
  put_digits<2>(&letters_[5], unsigned{date.month()});
  put_digits<2>(&letters_[8], unsigned{date.day()});
  put_digits<2>(&letters_[11], clock.hours().count());
  put_digits<2>(&letters_[14], clock.minutes().count());
  put_digits<2>(&letters_[17], clock.seconds().count());
  put_digits<7>(&letters_[20], clock.subseconds().count());
  size_ = kForm.size();
  while (letters_[size_ - 1] == '0') --size_;
  if (letters_[size_ - 1] == '.') --size_;
  letters_[size_++] = 'Z';
}

void DateTimeText::append_tag(std::string& out) const {
  const std::string_view text = view();
  out.append("datetime'").append(text.substr(0, 13)).append("%3A").append(text.substr(14, 2));
  out.append("%3A").append(text.substr(17)).push_back('\'');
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
