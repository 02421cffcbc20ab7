#pragma once

#include <array>
#include <bit>
#include <cstring>
#include <iterator>
#include <optional>
#include <span>
#include <string_view>

#include "base/sized.hpp"
#include "emulator/table/values.hpp"

// The inside of `Properties`: for each a byte for its type, and then its name and its value as
// sized bytes. The store holds the same.
namespace lazuli {

static_assert(std::endian::native == std::endian::little, "numbers are stored as they lie");

/// The bytes that a value has, by `EdmType`; 0 if it may have any number.
inline constexpr auto kPackedSizes = std::to_array<std::size_t>({0, 1, 4, 8, 8, 8, 36, 0});
/// Azure counts a GUID as its number, not as its letters.
inline constexpr std::size_t kGuidPayload = 16;

struct BinaryView {
  std::string_view bytes;
};

/// As it is packed. They lie in `value`.
std::string_view bytes_of(const PropertyValue& value);

/// A property where it lies.
struct PropertyView {
  template <class T>
  [[nodiscard]] T as() const {
    T value{};
    std::memcpy(&value, bytes.begin(), sizeof value);
    return value;
  }

  /// Gives `visitor` the value as `PropertyValue` has it, but a view of text and of bytes.
  template <class Visitor>
  auto visit(Visitor visitor) const {  // NOLINT(modernize-use-nodiscard): it may give nothing.
    switch (type) {
      case EdmType::string:
        return visitor(bytes);
      case EdmType::boolean:
        return visitor(bytes.front() != 0);
      case EdmType::int32:
        return visitor(as<std::int32_t>());
      case EdmType::int64:
        return visitor(as<std::int64_t>());
      case EdmType::real:
        return visitor(as<double>());
      case EdmType::date_time:
        return visitor(DateTime(DateTime::duration(as<std::int64_t>())));
      case EdmType::guid:
        return visitor(Guid{as<decltype(Guid::letters)>()});
      default:
        return visitor(BinaryView{bytes});
    }
  }

  [[nodiscard]] PropertyValue value() const;
  [[nodiscard]] std::size_t value_payload() const {
    return type == EdmType::guid ? kGuidPayload : bytes.size();
  }

  std::string_view name;
  EdmType type{};
  std::string_view bytes;
};

/// Reads `Properties` without a copy, for as long as they do not change.
class PackedProperties {
 public:
  class Iterator {
   public:
    explicit Iterator(std::string_view packed) : rest_(packed) { ++*this; }
    const PropertyView& operator*() const { return current_; }
    Iterator& operator++() {
      is_past_end_ = rest_.empty();
      if (!is_past_end_) current_ = take(rest_);
      return *this;
    }
    bool operator==(std::default_sentinel_t /*end*/) const { return is_past_end_; }

   private:
    std::string_view rest_;
    PropertyView current_;
    bool is_past_end_ = false;
  };

  explicit PackedProperties(const Properties& properties) : properties_(&properties) {}

  [[nodiscard]] Iterator begin() const { return Iterator(bytes()); }
  static std::default_sentinel_t end() { return {}; }
  [[nodiscard]] std::optional<PropertyView> find(std::string_view name) const;

  [[nodiscard]] std::string_view bytes() const {
    return {properties_->packed_.data(), properties_->packed_.size()};
  }
  /// The bytes of their names and values.
  [[nodiscard]] std::size_t payload() const { return bytes().empty() ? 0 : properties_->payload_; }

  static PropertyView take(std::string_view& packed) {
    PropertyView property;
    property.type = static_cast<EdmType>(take_bytes(packed, 1).front());
    property.name = take_sized(packed);
    property.bytes = take_sized(packed);
    return property;
  }
  /// Properties that take no more room than they need.
  static Properties pack(std::span<const PropertyView> views);
  static void append(Properties& to, std::span<const PropertyView> views);
  /// From what `bytes` gave. Throws if that is damaged.
  static Properties restore(std::string_view packed);

 private:
  const Properties* properties_;
};

}  // namespace lazuli
