#include "emulator/table/filter.hpp"

#include <algorithm>
#include <compare>

#include "emulator/table/packed_properties.hpp"

namespace lazuli {
namespace {

using Order = std::partial_ordering;

struct Comparer {
  Order operator()(std::string_view value, const std::string& literal) const {
    return compare_text(value, literal);
  }
  Order operator()(const Guid& value, const Guid& literal) const {
    return value.text() <=> literal.text();
  }
  Order operator()(BinaryView value, const Binary& literal) const {
    return value.bytes <=> literal.bytes;
  }
  template <class T>
  Order operator()(const T& value, const T& literal) const {
    return value <=> literal;
  }
  Order operator()(std::int64_t value, std::int32_t literal) const { return value <=> literal; }
  Order operator()(double value, std::int32_t literal) const { return value <=> literal; }
  template <class T, class Other>
  Order operator()(const T& /*value*/, const Other& /*literal*/) const {
    return Order::unordered;
  }
};

bool holds(const Filter& comparison, const Entity& entity) {
  Order order = Order::unordered;
  switch (comparison.field) {
    case Filter::Field::partition_key:
      order = compare_text(entity.partition_key, std::get<std::string>(comparison.literal));
      break;
    case Filter::Field::row_key:
      order = compare_text(entity.row_key, std::get<std::string>(comparison.literal));
      break;
    case Filter::Field::timestamp:
      order = entity.timestamp <=> std::get<DateTime>(comparison.literal);
      break;
    case Filter::Field::property: {
      const auto property = PackedProperties(entity.properties).find(comparison.property);
      if (!property) return false;  // Even for `ne`.
      order = std::visit(
          [&](const auto& literal) {
            return property->visit([&](const auto& value) { return Comparer{}(value, literal); });
          },
          comparison.literal);
    }
  }
  if (std::is_lt(order)) return (comparison.outcomes & Filter::less) != 0;
  if (std::is_eq(order)) return (comparison.outcomes & Filter::equal) != 0;
  if (std::is_gt(order)) return (comparison.outcomes & Filter::greater) != 0;
  // NaN, or a value of another type than the literal's, only differs from it.
  return comparison.outcomes == (Filter::less | Filter::greater);
}

}  // namespace

bool Filter::matches(const Entity& entity) const {
  if (kind == Kind::comparison) return holds(*this, entity) != negated;
  const auto passes = [&](const Filter& part) { return part.matches(entity); };
  return negated != (kind == Kind::all_of ? std::ranges::all_of(parts, passes)
                                          : std::ranges::any_of(parts, passes));
}

std::size_t Filter::comparisons() const {
  std::size_t count = parts.empty() ? 1 : 0;
  for (const Filter& part : parts) count += part.comparisons();
  return count;
}

}  // namespace lazuli
