#include "emulator/table/limits.hpp"

#include <algorithm>
#include <array>
#include <boost/container/static_vector.hpp>
#include <boost/nowide/utf/utf.hpp>
#include <optional>
#include <string>
#include <utility>

#include "base/text/text.hpp"
#include "emulator/table/identifier.hpp"
#include "emulator/table/packed_properties.hpp"

namespace lazuli {
namespace {

constexpr std::size_t kMostProperties = 252;
constexpr std::size_t kLargestEntity = std::size_t{1} << 20;
constexpr std::size_t kLargestValue = std::size_t{64} << 10;
// In UTF-16 code units.
constexpr std::size_t kLongestKey = 1024;
constexpr std::size_t kLongestName = 255;

constexpr DateTime kEarliest = std::chrono::sys_days(std::chrono::year(1601) / 1 / 1);
constexpr DateTime kTooLate = std::chrono::sys_days(std::chrono::year(10'000) / 1 / 1);

constexpr bool is_letter(char letter) { return is_lower(to_lower(letter)); }

/// What a byte is good for, as bits.
enum Use : std::uint8_t { in_name = 1, in_key = 2, as_ascii = 4 };

constexpr auto kUses = [] {
  std::array<std::uint8_t, 256> uses{};
  for (std::size_t byte = 0; byte < uses.size(); ++byte) {
    const auto letter = static_cast<char>(byte);
    const bool fits_name = is_letter(letter) || is_digit(letter) || letter == '_' || byte >= 0x80;
    const bool fits_key = byte >= 0x20 && byte != 0x7F && letter != '/' && letter != '\\' &&
                          letter != '#' && letter != '?';
    uses.at(byte) = static_cast<std::uint8_t>((fits_name ? in_name : 0) | (fits_key ? in_key : 0) |
                                              (byte < 0x80 ? as_ascii : 0));
  }
  return uses;
}();

/// What all bytes of `text` are good for.
std::uint8_t uses_of(std::string_view text) {
  std::uint8_t uses = in_name | in_key | as_ascii;
  for (const char letter : text) uses &= kUses[static_cast<unsigned char>(letter)];
  return uses;
}

/// Absent if `text` is not UTF-8.
std::optional<std::size_t> utf16_length(std::string_view text) {
  namespace utf = boost::nowide::utf;
  std::uint8_t all_bits = 0;
  for (const char letter : text) all_bits |= static_cast<std::uint8_t>(letter);
  if (all_bits < 0x80) return text.size();
  std::size_t units = 0;
  for (const char* next = text.begin(); next != text.end();) {
    const utf::code_point point = utf::utf_traits<char>::decode(next, text.end());
    if (!utf::is_valid_codepoint(point)) return std::nullopt;
    units += point > 0xFFFF ? 2 : 1;
  }
  return units;
}

Error value_out_of_range(std::string_view name, std::string_view value, std::string_view reason) {
  return with_message(errors::kOutOfRangeInput, "The " + cited(name) + " parameter of value " +
                                                    cited(value) + " is out of range.")
      .with("Reason", reason);
}

/// U+0080 to U+009F.
bool has_high_control(std::string_view text) {
  return std::ranges::adjacent_find(text, [](char first, char second) {
           return first == '\xC2' && static_cast<unsigned char>(second) < 0xA0;
         }) != text.end();
}

/// These give the size that Azure counts.
Result<std::size_t> measure_key(std::string_view name, std::string_view key) {
  const std::uint8_t uses = uses_of(key);
  const bool is_ascii = (uses & as_ascii) != 0;
  const std::optional<std::size_t> length = is_ascii ? key.size() : utf16_length(key);
  if (!length || (uses & in_key) == 0 || (!is_ascii && has_high_control(key)))
    return value_out_of_range(name, key, "A key may not hold / \\ # ? or a control character.");
  if (*length > kLongestKey) {
    return Error(errors::kPropertyValueTooLarge)
        .with("Property", name)
        .with("Reason", "A key may have at most 1,024 characters.");
  }
  return 2 * *length;
}

Result<std::size_t> measure_name(std::string_view name) {
  const std::uint8_t uses = uses_of(name);
  const bool is_ascii = (uses & as_ascii) != 0;
  const std::optional<std::size_t> length = is_ascii ? name.size() : utf16_length(name);
  if (!length || name.empty() || is_digit(name.front()) || (uses & in_name) == 0 ||
      (!is_ascii && !is_identifier(name))) {
    return Error(errors::kPropertyNameInvalid)
        .with("Property", cited(name))
        .with("Reason", "A name has letters, digits and _, and does not start with a digit.");
  }
  if (*length > kLongestName) return errors::kPropertyNameTooLong;
  return 8 + (2 * *length);
}

Result<std::size_t> measure_value(const PropertyView& property) {
  std::size_t size = property.value_payload();
  if (property.type == EdmType::string) {
    const std::optional<std::size_t> length = utf16_length(property.bytes);
    if (!length) return invalid_input("The value of " + cited(property.name) + " is not UTF-8.");
    size = 2 * *length;
  } else if (property.type == EdmType::date_time) {
    const DateTime time{DateTime::duration(property.as<std::int64_t>())};
    if (time < kEarliest || time >= kTooLate) {
      return Error(errors::kOutOfRangeInput)
          .with("Property", property.name)
          .with("Reason", "A DateTime has to lie in the years 1601 to 9999.");
    }
  } else if (property.type == EdmType::guid &&
             parse_value(EdmType::guid, property.bytes) != property.value()) {
    return invalid_input("The value of " + cited(property.name) + " is not a lower-case GUID.");
  }
  if (size > kLargestValue)
    return Error(errors::kPropertyValueTooLarge).with("Property", property.name);
  const bool has_length = property.type == EdmType::string || property.type == EdmType::binary;
  return size + (has_length ? 4 : 0);
}

Result<std::size_t> measure_keys(const Entity& entity) {
  const auto partition = measure_key(kPartitionKey, entity.partition_key);
  if (!partition) return partition.error();
  const auto row = measure_key(kRowKey, entity.row_key);
  if (!row) return row.error();
  return 4 + *partition + *row;
}

}  // namespace

Result<> check_table_name(std::string_view name) {
  if (name.size() < 3 || name.size() > 63) return errors::kNameLengthOutOfRange;
  const auto allowed = [](char letter) { return is_letter(letter) || is_digit(letter); };
  if (!is_letter(name.front()) || !std::ranges::all_of(name, allowed)) {
    return Error(errors::kInvalidResourceName)
        .with("Reason", "A table's name has letters and digits, and starts with a letter.");
  }
  if (equal_ignoring_case(name, "tables"))
    return Error(errors::kInvalidInput).with("Reason", "The name 'tables' is reserved.");
  return Done{};
}

Result<> check_keys(const Entity& entity) {
  const auto size = measure_keys(entity);
  return size ? Result<>(Done{}) : size.error();
}

Result<> check_entity(const Entity& entity) {
  const auto keys = measure_keys(entity);
  if (!keys) return keys.error();
  if (entity.properties.size() > kMostProperties) return errors::kTooManyProperties;
  std::size_t size = *keys;
  boost::container::static_vector<std::string_view, kMostProperties> names;
  for (const PropertyView& property : PackedProperties(entity.properties)) {
    const auto name = measure_name(property.name);
    if (!name) return name.error();
    if (property.name == kPartitionKey || property.name == kRowKey || property.name == kTimestamp ||
        std::ranges::find(names, property.name) != names.end()) {
      return Error(errors::kDuplicatePropertiesSpecified).with("Property", property.name);
    }
    names.push_back(property.name);
    const auto value = measure_value(property);
    if (!value) return value.error();
    size += *name + *value;
  }
  if (size > kLargestEntity) return errors::kEntityTooLarge;
  return Done{};
}

std::size_t payload_of(const Entity& entity) {
  return entity.partition_key.size() + entity.row_key.size() +
         PackedProperties(entity.properties).payload();
}

std::size_t payload_of(const EntityPage& page) {
  std::size_t size = 0;
  for (const EntityPtr& entity : page.entities) size += payload_of(*entity);
  return size;
}

Error of_change(Error error, std::size_t index) {
  return std::move(error).with("Index", std::to_string(index));
}

Error too_many_changes() {
  return invalid_input(
      "The batch request operation exceeds the maximum 100 changes per change set.");
}

}  // namespace lazuli
