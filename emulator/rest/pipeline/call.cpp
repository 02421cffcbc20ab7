#include "emulator/rest/pipeline/call.hpp"

namespace lazuli::rest {
namespace {

constexpr std::string_view kMetadataPrefix = "x-ms-meta-";

}  // namespace

std::optional<Time> Call::date_header(std::string_view name) {
  const std::string_view text = request.header(name);
  if (text.empty()) return std::nullopt;
  const auto date = parse_http_date(text);
  if (!date) fail(invalid_header(name, text));
  return date;
}

std::string_view Call::require_header(std::string_view name) {
  const std::string_view text = request.header(name);
  if (text.empty()) fail(missing_header(name));
  return text;
}

std::optional<bool> Call::flag_header(std::string_view name) {
  constexpr auto kFlags = std::to_array<std::string_view>({"false", "true"});
  return choice_header<bool>(name, kFlags);
}

std::optional<std::size_t> Call::place_among(std::string_view name,
                                             std::span<const std::string_view> choices) {
  const std::string_view text = request.header(name);
  if (text.empty()) return std::nullopt;
  for (std::size_t place = 0; place < choices.size(); ++place) {
    if (equal_ignoring_case(choices[place], text)) return place;
  }
  fail(invalid_header(name, text));
  return std::nullopt;
}

void Call::refuse_instance() {
  for (const std::string_view name : {"snapshot", "versionid"}) {
    if (!url.get(name).empty())
      fail(invalid_parameter(name, url.get(name),
                             "This operation is only allowed on the root blob."));
  }
}

std::string Call::required_parameter(std::string_view name) {
  if (url.find(name) == nullptr) fail(missing_parameter(name));
  return std::string(url.get(name));
}

std::optional<std::int64_t> Call::number_parameter(std::string_view name) {
  const std::string* text = url.find(name);
  if (text == nullptr) return std::nullopt;
  const auto number = parse_number<std::int64_t>(*text);
  if (!number) fail(invalid_parameter(name, *text, "Not a valid integer."));
  return number;
}

Metadata Call::metadata() const {
  Metadata pairs;
  for (const auto& [name, value] : request.headers) {
    if (equal_ignoring_case(name.substr(0, kMetadataPrefix.size()), kMetadataPrefix)) {
      pairs.emplace_back(name.substr(kMetadataPrefix.size()), value);
    }
  }
  return pairs;
}

XmlNode Call::read_xml(std::string_view root) {
  const auto node = parse_xml(request.body, root, request_xml);
  if (node) return *node;
  fail(node.error());
  return {};
}

XmlNode Call::write_xml(const char* root) {
  response_xml.reset();
  return response_xml.append_child(root);
}

void Call::write_metadata(const Metadata& metadata) const {
  for (const auto& [name, value] : metadata)
    response.add(std::string(kMetadataPrefix) + name, value);
}

// Inside a coroutine, the compiler could keep one thread's variable after a change of lane.
[[gnu::noinline]] Guid fresh_guid() {
  thread_local Random random(fresh_seed());
  return Guid::draw(random);
}

}  // namespace lazuli::rest
