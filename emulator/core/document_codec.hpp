#pragma once

#include <boost/describe.hpp>
#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parse.hpp>
#include <boost/json/value.hpp>
#include <boost/mp11/algorithm.hpp>

#include "base/text/json_writing.hpp"
#include "base/text/text.hpp"
#include "emulator/core/documents.hpp"

// A record's document is JSON with the fields of its struct. Only `documents.cpp` files need this.
namespace lazuli {

// Described names are the stored format: renaming a field needs a migration.
BOOST_DESCRIBE_STRUCT(CorsRule, (),
                      (allowed_origins, allowed_methods, allowed_headers, exposed_headers,
                       max_age_seconds))
BOOST_DESCRIBE_STRUCT(LoggingSettings, (), (version, reads, writes, deletes, retention_days))
BOOST_DESCRIBE_STRUCT(MetricsSettings, (), (version, enabled, include_apis, retention_days))
BOOST_DESCRIBE_STRUCT(ServiceProperties, (), (logging, hour_metrics, minute_metrics, cors))
BOOST_DESCRIBE_STRUCT(AccessPolicy, (), (id, start, expiry, permissions))

template <class T>
using DescribedFields = boost::describe::describe_members<T, boost::describe::mod_public>;

/// Specialise it for a type that is neither a number, an enum nor a described struct.
template <class T>
struct Codec;

template <class T>
void encode(std::string& into, const T& value) {
  Codec<T>::encode(into, value);
}

template <class... Items>
void encode_array(std::string& into, const Items&... items) {
  into += '[';
  ((lazuli::encode(into, items), into += ','), ...);
  close_json(into, ']');
}

template <class T>
void decode(const boost::json::value& from, T& value, Loading& loading) {
  Codec<T>::decode(from, value, loading);
}

// Most fields of most records are unset, and leaving them out halves the cost of a write. It relies
// on each such field being unset by default.
template <class T>
bool is_unset(const T& value) {
  if constexpr (std::same_as<T, Lease>) {
    return value.state == LeaseState::available;
  } else if constexpr (requires { value.empty(); }) {
    return value.empty();
  } else if constexpr (requires { !value; }) {
    return !value;
  } else {
    return false;
  }
}

template <class T>
struct Codec {
  static void encode(std::string& into, const T& value) {
    if constexpr (boost::describe::has_describe_members<T>::value) {
      into += '{';
      boost::mp11::mp_for_each<DescribedFields<T>>([&](auto field) {
        if (is_unset(value.*field.pointer)) return;
        constexpr std::string_view kName = decltype(field)::name;
        append_all(into, "\"", kName, "\":");
        lazuli::encode(into, value.*field.pointer);
        into += ',';
      });
      close_json(into, '}');
    } else if constexpr (std::is_enum_v<T>) {
      append_number(into, static_cast<int>(value));
    } else if constexpr (std::same_as<T, bool>) {
      into += value ? "true" : "false";
    } else if constexpr (std::same_as<T, std::string>) {
      append_json_string(into, value);
    } else {
      static_assert(std::is_integral_v<T>);
      append_number(into, value);
    }
  }

  static void decode(const boost::json::value& from, T& value, Loading& loading) {
    if constexpr (boost::describe::has_describe_members<T>::value) {
      boost::mp11::mp_for_each<DescribedFields<T>>([&](auto field) {
        const boost::json::value* stored = from.as_object().if_contains(field.name);
        if (stored != nullptr) lazuli::decode(*stored, value.*field.pointer, loading);
      });
    } else if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(from.to_number<std::uint8_t>());
    } else if constexpr (std::same_as<T, bool>) {
      value = from.as_bool();
    } else if constexpr (std::same_as<T, std::string>) {
      value = from.as_string();
    } else {
      value = from.to_number<T>();
    }
  }
};

template <>
struct Codec<Duration> {
  static void encode(std::string& into, Duration value) { append_number(into, value.count()); }
  static void decode(const boost::json::value& from, Duration& value, Loading& /*loading*/) {
    value = Duration{from.as_int64()};
  }
};

template <>
struct Codec<Time> {
  static void encode(std::string& into, Time value) {
    append_number(into, value.time_since_epoch().count());
  }
  static void decode(const boost::json::value& from, Time& value, Loading& /*loading*/) {
    value = Time{Duration{from.as_int64()}};
  }
};

template <>
struct Codec<Metadata::value_type> {
  static void encode(std::string& into, const Metadata::value_type& pair) {
    encode_array(into, pair.first, pair.second);
  }
  static void decode(const boost::json::value& from, Metadata::value_type& pair,
                     Loading& /*loading*/) {
    pair.first = from.at(0).as_string();
    pair.second = from.at(1).as_string();
  }
};

template <class T>
struct Codec<std::optional<T>> {
  static void encode(std::string& into, const std::optional<T>& value) {
    if (value) {
      lazuli::encode(into, *value);
    } else {
      into += "null";
    }
  }
  static void decode(const boost::json::value& from, std::optional<T>& value, Loading& loading) {
    if (!from.is_null()) lazuli::decode(from, value.emplace(), loading);
  }
};

template <class T>
struct Codec<std::vector<T>> {
  static void encode(std::string& into, const std::vector<T>& values) {
    into += '[';
    for (const T& value : values) {
      lazuli::encode(into, value);
      into += ',';
    }
    close_json(into, ']');
  }
  static void decode(const boost::json::value& from, std::vector<T>& values, Loading& loading) {
    values.reserve(from.as_array().size());
    for (const boost::json::value& item : from.as_array())
      lazuli::decode(item, values.emplace_back(), loading);
  }
};

template <class Record>
std::string to_document(const Record& record) {
  constexpr std::size_t kUsualSize = 384;
  std::string document;
  document.reserve(kUsualSize);
  encode(document, record);
  return document;
}

template <class Record>
Record from_document(std::string_view document, Loading& loading) {
  std::array<unsigned char, 4096> scratch;  // NOLINT(*-member-init): the resource only writes it.
  boost::json::monotonic_resource memory(scratch.data(), scratch.size());
  Record record{};
  decode(boost::json::parse(document, &memory), record, loading);
  return record;
}

}  // namespace lazuli
