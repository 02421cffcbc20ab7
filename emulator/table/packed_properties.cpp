#include "emulator/table/packed_properties.hpp"

#include <limits>
#include <stdexcept>

namespace lazuli {
namespace {

struct BytesOf {
  std::string_view operator()(const std::string& text) const { return text; }
  std::string_view operator()(const Binary& binary) const { return binary.bytes; }
  template <class Fixed>
  std::string_view operator()(const Fixed& value) const {
    return {reinterpret_cast<const char*>(&value), sizeof value};
  }
};

struct Owned {
  PropertyValue operator()(std::string_view text) const { return std::string(text); }
  PropertyValue operator()(BinaryView binary) const { return Binary{std::string(binary.bytes)}; }
  PropertyValue operator()(auto fixed) const { return fixed; }
};

}  // namespace

std::string_view bytes_of(const PropertyValue& value) { return std::visit(BytesOf{}, value); }

PropertyValue PropertyView::value() const { return visit(Owned{}); }

std::optional<PropertyView> PackedProperties::find(std::string_view name) const {
  for (const PropertyView& property : *this) {
    if (property.name == name) return property;
  }
  return std::nullopt;
}

Properties PackedProperties::pack(std::span<const PropertyView> views) {
  Properties properties;
  append(properties, views);
  return properties;
}

void PackedProperties::append(Properties& to, std::span<const PropertyView> views) {
  const std::size_t start = to.packed_.size();
  if (start == 0) to.count_ = to.payload_ = 0;
  std::size_t size = start;
  for (const PropertyView& view : views)
    size += 1 + sized_length(view.name) + sized_length(view.bytes);
  if (size > std::numeric_limits<std::uint32_t>::max())
    throw std::length_error("an entity's properties take more than 4 GiB");
  to.packed_.resize(size);
  char* room = to.packed_.data() + start;
  for (const PropertyView& view : views) {
    *room++ = static_cast<char>(view.type);
    room = put_sized(put_sized(room, view.name), view.bytes);
    to.payload_ += static_cast<std::uint32_t>(view.name.size() + view.value_payload());
  }
  to.count_ += static_cast<std::uint32_t>(views.size());
}

Properties PackedProperties::restore(std::string_view packed) {
  Properties properties;
  properties.packed_.assign(packed.begin(), packed.end());
  for (const PropertyView& property : PackedProperties(properties)) {
    const auto type = static_cast<std::size_t>(property.type);
    if (type >= kPackedSizes.size() ||
        (kPackedSizes.at(type) != 0 && kPackedSizes.at(type) != property.bytes.size()))
      throw std::runtime_error("an entity is damaged");
    properties.payload_ +=
        static_cast<std::uint32_t>(property.name.size() + property.value_payload());
    ++properties.count_;
  }
  return properties;
}

Properties::Properties(std::initializer_list<Property> properties) {
  for (const Property& property : properties) push_back(property);
}

void Properties::push_back(const Property& property) {
  const PropertyView view{
      .name = property.name, .type = type_of(property.value), .bytes = bytes_of(property.value)};
  PackedProperties::append(*this, {&view, 1});
}

std::optional<PropertyValue> Properties::find(std::string_view name) const {
  const std::optional<PropertyView> found = PackedProperties(*this).find(name);
  return found ? std::optional(found->value()) : std::nullopt;
}

std::vector<Property> Properties::list() const {
  std::vector<Property> all;
  all.reserve(size());
  for (const PropertyView& property : PackedProperties(*this))
    all.push_back({.name = std::string(property.name), .value = property.value()});
  return all;
}

}  // namespace lazuli
