#include "emulator/store/documents.hpp"

#include <boost/describe.hpp>
#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <boost/mp11/algorithm.hpp>

#include "emulator/store/pieces.hpp"

namespace lazuli {

// These names are the stored format: renaming a field needs a migration.
BOOST_DESCRIBE_STRUCT(ClockRecord, (), (offset, frozen_at, governs_sas))
BOOST_DESCRIBE_STRUCT(CorsRule, (),
                      (allowed_origins, allowed_methods, allowed_headers, exposed_headers,
                       max_age_seconds))
BOOST_DESCRIBE_STRUCT(LoggingSettings, (), (version, reads, writes, deletes, retention_days))
BOOST_DESCRIBE_STRUCT(MetricsSettings, (), (version, enabled, include_apis, retention_days))
BOOST_DESCRIBE_STRUCT(ServiceProperties, (), (logging, hour_metrics, minute_metrics, cors))
BOOST_DESCRIBE_STRUCT(AccessPolicy, (), (id, start, expiry, permissions))
BOOST_DESCRIBE_STRUCT(QueueRecord, (), (key, name, metadata, policies))
BOOST_DESCRIBE_STRUCT(RetentionPolicy, (), (days, allow_permanent_delete))
BOOST_DESCRIBE_STRUCT(StaticWebsite, (),
                      (enabled, index_document, error_document, default_index_document))
BOOST_DESCRIBE_STRUCT(BlobFeatures, (), (versioning, container_retention))
BOOST_DESCRIBE_STRUCT(BlobServiceProperties, (),
                      (common, delete_retention, static_website, default_version, features))
BOOST_DESCRIBE_STRUCT(Revision, (), (etag, modified_at, version_id))
BOOST_DESCRIBE_STRUCT(Lease, (), (state, id, duration, until))
BOOST_DESCRIBE_STRUCT(Deletion, (), (at, kept_until))
BOOST_DESCRIBE_STRUCT(Rehydration, (), (to, high_priority, done_at))
BOOST_DESCRIBE_STRUCT(TierSetting, (), (tier, changed_at, rehydration))
BOOST_DESCRIBE_STRUCT(CopyState, (), (id, source, completed_at, size))
BOOST_DESCRIBE_STRUCT(ContainerRecord, (),
                      (key, name, revision, metadata, public_access, policies, lease, deleted))
BOOST_DESCRIBE_STRUCT(BlobHeaders, (),
                      (content_type, content_encoding, content_language, content_md5,
                       content_disposition, cache_control))
BOOST_DESCRIBE_STRUCT(BlobProperties, (),
                      (revision, created_at, size, headers, metadata, type, sealed,
                       previous_version, block_count, sequence_number, tags, lease, tier, copy,
                       snapshot, deleted))
BOOST_DESCRIBE_STRUCT(Block, (), (id, size))
BOOST_DESCRIBE_STRUCT(PageRun, (), (offset, length, content, written))
BOOST_DESCRIBE_STRUCT(BlobRecord, (),
                      (key, container, name, properties, content, blocks, pages, generation))
BOOST_DESCRIBE_STRUCT(BlobPatch, (), (key, container, blob, run, revision))
BOOST_DESCRIBE_STRUCT(StagedBlockRecord, (), (key, container, blob, id, content, staged_at))

namespace {

namespace json = boost::json;

template <class T>
using Fields = boost::describe::describe_members<T, boost::describe::mod_public>;

template <class T>
concept Described = boost::describe::has_describe_members<T>::value;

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

struct Encoder {
  template <class T>
  static void encode(json::value& into, const T& value) {
    if constexpr (Described<T>) {
      json::object& object = into.emplace_object();
      object.reserve(boost::mp11::mp_size<Fields<T>>::value);
      boost::mp11::mp_for_each<Fields<T>>([&](auto field) {
        if (!is_unset(value.*field.pointer)) encode(object[field.name], value.*field.pointer);
      });
    } else if constexpr (std::is_enum_v<T>) {
      into = static_cast<int>(value);
    } else {
      into = value;
    }
  }
  static void encode(json::value& into, Duration duration) { into = duration.count(); }
  static void encode(json::value& into, Time time) { encode(into, time.time_since_epoch()); }
  static void encode(json::value& into, const std::pair<std::string, std::string>& pair) {
    into = json::array({pair.first, pair.second}, into.storage());
  }
  template <class T>
  static void encode(json::value& into, const std::optional<T>& value) {
    if (value) encode(into, *value);
  }
  template <class T>
  static void encode(json::value& into, const std::vector<T>& values) {
    json::array& array = into.emplace_array();
    for (const T& value : values) encode(array.emplace_back(nullptr), value);
  }
  static void encode(json::value& into, const Content& content) {
    json::array& array = into.emplace_array();
    for (const Content::Extent& extent : content.extents()) {
      const std::int64_t piece = dynamic_cast<const StoredPiece&>(*extent.piece).id();
      array.push_back({piece, extent.offset, extent.length});
    }
  }
};

struct Decoder {
  const PiecesById& pieces;

  template <class T>
  void decode(const json::value& from, T& value) const {
    if constexpr (Described<T>) {
      boost::mp11::mp_for_each<Fields<T>>([&, this](auto field) {
        const json::value* stored = from.as_object().if_contains(field.name);
        if (stored != nullptr) this->decode(*stored, value.*field.pointer);
      });
    } else if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(from.to_number<std::uint8_t>());
    } else {
      value = from.to_number<T>();
    }
  }
  static void decode(const json::value& from, bool& flag) { flag = from.as_bool(); }
  static void decode(const json::value& from, std::string& text) { text = from.as_string(); }
  static void decode(const json::value& from, Duration& span) { span = Duration{from.as_int64()}; }
  static void decode(const json::value& from, Time& time) {
    time = Time{Duration{from.as_int64()}};
  }
  static void decode(const json::value& from, std::pair<std::string, std::string>& pair) {
    decode(from.at(0), pair.first);
    decode(from.at(1), pair.second);
  }
  template <class T>
  void decode(const json::value& from, std::optional<T>& value) const {
    if (!from.is_null()) decode(from, value.emplace());
  }
  template <class T>
  void decode(const json::value& from, std::vector<T>& values) const {
    for (const json::value& item : from.as_array()) decode(item, values.emplace_back());
  }
  void decode(const json::value& from, Content& content) const {
    for (const json::value& extent : from.as_array()) {
      const auto piece = pieces.find(extent.at(0).as_int64());
      const auto offset = extent.at(1).to_number<std::uint64_t>();
      const auto length = extent.at(2).to_number<std::uint64_t>();
      if (piece == pieces.end() || piece->second->size() < offset + length) {
        throw std::runtime_error("content/" + json::serialize(extent.at(0)) +
                                 " is missing or cut short");
      }
      content.append(piece->second, offset, length);
    }
  }
};

}  // namespace

template <class Record>
std::string to_document(const Record& record) {
  std::array<unsigned char, 4096> scratch{};
  json::monotonic_resource memory(scratch.data(), scratch.size());
  json::value document(&memory);
  Encoder::encode(document, record);
  return json::serialize(document);
}

template <class Record>
Record from_document(std::string_view document, const PiecesById& pieces) {
  json::monotonic_resource memory(document.size() * 4);
  Record record;
  Decoder{pieces}.decode(json::parse(document, &memory), record);
  return record;
}

template std::string to_document(const ClockRecord&);
template std::string to_document(const ServiceProperties&);
template std::string to_document(const QueueRecord&);
template std::string to_document(const ContainerRecord&);
template std::string to_document(const BlobRecord&);
template std::string to_document(const StagedBlockRecord&);
template std::string to_document(const BlobServiceProperties&);
template std::string to_document(const BlobPatch&);
template BlobServiceProperties from_document(std::string_view, const PiecesById&);
template BlobPatch from_document(std::string_view, const PiecesById&);
template ClockRecord from_document(std::string_view, const PiecesById&);
template ServiceProperties from_document(std::string_view, const PiecesById&);
template QueueRecord from_document(std::string_view, const PiecesById&);
template ContainerRecord from_document(std::string_view, const PiecesById&);
template BlobRecord from_document(std::string_view, const PiecesById&);
template StagedBlockRecord from_document(std::string_view, const PiecesById&);

}  // namespace lazuli
