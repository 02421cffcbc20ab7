#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/http/message.hpp"
#include "emulator/rest/auth/grant.hpp"
#include "emulator/rest/codecs/xml.hpp"

namespace lazuli::rest {

/// A checksum that a read asks for.
enum class Check : std::uint8_t { none, md5, crc64, structured };

/// For the id of a request or a boundary. Safe from any thread.
Guid fresh_guid();

struct BatchPart {
  std::string_view content_id;
  http::Request request;
};

struct ChangeSet;

/// One REST request on its way to a typed call and back. A reader that meets bad input notes the
/// first error and returns a default, so that a codec can list its fields without checks between.
struct Call : Target {
  Call(http::Exchange& exchange, Service service)
      : Call(exchange.request, exchange.response, service) {}
  Call(http::Request& request, http::Response& response, Service service)
      : Target(service), request(request), response(response) {}

  void fail(Error cause) {
    if (!error) error = std::move(cause);
  }

  [[nodiscard]] std::string header(std::string_view name) const {
    return std::string(request.header(name));
  }
  [[nodiscard]] CallHead head(Operation operation) const {
    return {.operation = operation, .resource = resource, .item = item, .client = client};
  }
  [[nodiscard]] Caller caller() const {
    return {.name = client,
            .version = version_named ? version : kNewestVersion,
            .request_id = request.header("x-ms-client-request-id"),
            .server_request_id = request_id.text()};
  }
  std::string_view require_header(std::string_view name);
  std::optional<Time> date_header(std::string_view name);
  std::optional<bool> flag_header(std::string_view name);
  template <class Number>
  std::optional<Number> number_header(std::string_view name) {
    const std::string_view text = request.header(name);
    const auto number = parse_number<Number>(text);
    if (!number && !text.empty()) fail(invalid_header(name, text));
    return number;
  }
  /// The place of the header's value among `choices`.
  template <class Choice>
  std::optional<Choice> choice_header(std::string_view name,
                                      std::span<const std::string_view> choices) {
    const std::optional<std::size_t> place = place_among(name, choices);
    return place ? std::optional(static_cast<Choice>(*place)) : std::nullopt;
  }
  std::optional<std::size_t> place_among(std::string_view name,
                                         std::span<const std::string_view> choices);
  /// For a call that must not fall on the blob itself when the URL names a snapshot or a version.
  void refuse_instance();
  std::string required_parameter(std::string_view name);
  std::optional<std::int64_t> number_parameter(std::string_view name);
  [[nodiscard]] Metadata metadata() const;
  /// The root of the body, or a null node.
  XmlNode read_xml(std::string_view root);

  /// The root of the response's body.
  XmlNode write_xml(const char* root);
  void write_metadata(const Metadata& metadata) const;

  http::Request& request;
  http::Response& response;
  const Site* site = nullptr;
  Guid request_id{};
  /// Whether it is a visit to the static website.
  bool on_website = false;

  ApiVersion version = kNewestVersion;
  /// False if nothing named a version. The response then has an old form, as Azure's does.
  bool version_named = true;
  Grant grant;
  /// Who the counters say is calling.
  std::string_view client;
  /// Null unless a fault is to strike this call.
  std::unique_ptr<Disturbance> disturbance;

  /// The content that the call brings, and those of its checksums that are needed.
  Content upload;
  std::string upload_md5;
  std::string upload_crc64;
  /// The blob that `x-ms-copy-source` names.
  std::unique_ptr<GetBlob::Reply> source;
  /// Slow work that is left to the front end, once the call itself is done.
  Check response_check = Check::none;
  std::vector<BatchPart> parts;
  /// The parts of a Table batch, which pass the gate as one call.
  std::shared_ptr<ChangeSet> change_set;

  pugi::xml_document request_xml;
  pugi::xml_document response_xml;
  std::optional<Error> error;
  /// Whether the gate has counted the call, and the commit that its response waits for.
  bool counted = false;
  std::shared_ptr<Commit> commit;
};

}  // namespace lazuli::rest
