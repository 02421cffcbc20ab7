#include "emulator/table/limits.hpp"

#include <algorithm>
#include <array>
#include <boost/nowide/utf/utf.hpp>
#include <optional>
#include <string>
#include <utility>

#include "base/text/text.hpp"
#include "emulator/table/values.hpp"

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

/// The bytes of the types whose size is fixed, by `EdmType`.
constexpr auto kFixedSizes = std::to_array<std::size_t>({0, 1, 4, 8, 8, 8, 16, 0});

constexpr bool is_letter(char letter) { return is_lower(to_lower(letter)); }
constexpr bool is_ascii(char letter) { return static_cast<unsigned char>(letter) < 0x80; }

/// Absent if `text` is not UTF-8.
std::optional<std::size_t> utf16_length(std::string_view text) {
  namespace utf = boost::nowide::utf;
  std::uint8_t all_bits = 0;
  for (const char letter : text) all_bits |= static_cast<std::uint8_t>(letter);
  if (is_ascii(static_cast<char>(all_bits))) return text.size();
  std::size_t units = 0;
  for (const char* next = text.begin(); next != text.end();) {
    const utf::code_point point = utf::utf_traits<char>::decode(next, text.end());
    if (!utf::is_valid_codepoint(point)) return std::nullopt;
    units += point > 0xFFFF ? 2 : 1;
  }
  return units;
}

Error value_out_of_range(std::string_view name, std::string_view value) {
  return with_message(errors::kOutOfRangeInput, "The " + cited(name) + " parameter of value " +
                                                    cited(value) + " is out of range.");
}

bool has_forbidden_letter(std::string_view key) {
  unsigned char before = 0;
  for (const char letter : key) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool is_control = byte < 0x20 || byte == 0x7F || (before == 0xC2 && byte < 0xA0);
    if (is_control || byte == '/' || byte == '\\' || byte == '#' || byte == '?') return true;
    before = byte;
  }
  return false;
}

/// These give the size that Azure counts.
Result<std::size_t> measure_key(std::string_view name, std::string_view key) {
  const std::optional<std::size_t> length = utf16_length(key);
  if (!length || has_forbidden_letter(key)) return value_out_of_range(name, key);
  if (*length > kLongestKey) return Error(errors::kPropertyValueTooLarge).with("Property", name);
  return 2 * *length;
}

Result<std::size_t> measure_name(std::string_view name) {
  const std::optional<std::size_t> length = utf16_length(name);
  const auto allowed = [](char letter) {
    return is_letter(letter) || is_digit(letter) || letter == '_' || !is_ascii(letter);
  };
  if (!length || name.empty() || is_digit(name.front()) || !std::ranges::all_of(name, allowed))
    return Error(errors::kPropertyNameInvalid).with("Property", cited(name));
  if (*length > kLongestName) return errors::kPropertyNameTooLong;
  return 8 + (2 * *length);
}

Result<std::size_t> measure_value(const Property& property) {
  std::size_t size = 0;
  if (const auto* text = std::get_if<std::string>(&property.value)) {
    const std::optional<std::size_t> length = utf16_length(*text);
    if (!length) return invalid_input("The value of " + cited(property.name) + " is not UTF-8.");
    size = 2 * *length;
  } else if (const auto* binary = std::get_if<Binary>(&property.value)) {
    size = binary->bytes.size();
  } else {
    const auto* time = std::get_if<DateTime>(&property.value);
    if (time != nullptr && (*time < kEarliest || *time >= kTooLate))
      return value_out_of_range(property.name, *time < kEarliest ? "before 1601" : "after 9999");
    const auto* guid = std::get_if<Guid>(&property.value);
    if (guid != nullptr && parse_value(EdmType::guid, guid->text()) != property.value)
      return invalid_input("The value of " + cited(property.name) + " is not a lower-case GUID.");
    return kFixedSizes.at(property.value.index());
  }
  if (size > kLargestValue)
    return Error(errors::kPropertyValueTooLarge).with("Property", property.name);
  return 4 + size;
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
  if (!is_letter(name.front()) || !std::ranges::all_of(name, allowed))
    return errors::kInvalidResourceName;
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
  for (const Property& property : entity.properties) {
    const auto name = measure_name(property.name);
    if (!name) return name.error();
    if (property.name == kPartitionKey || property.name == kRowKey || property.name == kTimestamp ||
        entity.find(property.name) != &property.value) {
      return Error(errors::kDuplicatePropertiesSpecified).with("Property", property.name);
    }
    const auto value = measure_value(property);
    if (!value) return value.error();
    size += *name + *value;
  }
  if (size > kLargestEntity) return errors::kEntityTooLarge;
  return Done{};
}

std::size_t payload_of(const Entity& entity) {
  std::size_t size = entity.partition_key.size() + entity.row_key.size();
  for (const auto& [name, value] : entity.properties) {
    size += name.size() + kFixedSizes.at(value.index());
    if (const auto* text = std::get_if<std::string>(&value)) size += text->size();
    if (const auto* binary = std::get_if<Binary>(&value)) size += binary->bytes.size();
  }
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
