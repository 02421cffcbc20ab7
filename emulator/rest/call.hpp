#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "emulator/account/account.hpp"
#include "emulator/rest/http.hpp"
#include "emulator/rest/url.hpp"
#include "emulator/rest/xml.hpp"

namespace lazuli::rest {

/// How deep into an account a path points.
enum class Level : std::uint8_t { service, resource, messages, item };

/// One REST request on its way to a typed call and back. A reader that meets bad input notes the
/// first error and returns a default, so that a codec can list its fields without checks between.
struct Call {
  Call(http::Exchange& exchange, Service service)
      : request(exchange.request), response(exchange.response), service(service) {}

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
    return {
        .name = client, .version = version, .request_id = request.header("x-ms-client-request-id")};
  }
  std::optional<Time> date_header(std::string_view name);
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
  Service service;

  Url url;
  std::shared_ptr<Account> account;
  std::string_view account_name;
  bool secondary = false;
  Level level = Level::service;
  /// The queue or container.
  std::string resource;
  /// The message's id or the blob's name.
  std::string item;
  ApiVersion version = kNewestVersion;
  bool authenticated = false;
  /// Who the counters say is calling.
  std::string_view client;
  /// Null unless a fault is to strike this call.
  std::unique_ptr<Disturbance> disturbance;

  /// The body of a call that uploads content, and its MD5 if that is needed.
  Content upload;
  std::string upload_md5;
  /// The response's content is to get a `Content-MD5`, which is slow work for the front end.
  bool hash_response = false;

  pugi::xml_document request_xml;
  pugi::xml_document response_xml;
  std::optional<Error> error;
  /// Whether the gate has counted the call, and the commit that its response waits for.
  bool counted = false;
  std::shared_ptr<Batch> batch;
};

}  // namespace lazuli::rest
