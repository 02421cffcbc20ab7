#include "emulator/rest/blob_headers.hpp"

#include <array>

#include "emulator/blob/header_names.hpp"
#include "emulator/core/crypto.hpp"

namespace lazuli::rest {
namespace {

constexpr auto kUnsupportedHeaders = std::to_array<std::string_view>(
    {"x-ms-access-tier", "x-ms-blob-public-access", "x-ms-content-crc64", "x-ms-copy-source",
     "x-ms-default-encryption-scope", "x-ms-encryption-key", "x-ms-encryption-scope",
     "x-ms-if-tags", "x-ms-immutability-policy-until-date", "x-ms-lease-id", "x-ms-legal-hold",
     "x-ms-range-get-content-crc64", "x-ms-structured-body", "x-ms-tags"});
constexpr auto kUnsupportedParameters =
    std::to_array<std::string_view>({"snapshot", "startfrom", "versionid"});
constexpr std::string_view kNotImplemented = "Lazuli does not implement this.";

}  // namespace

Result<> check_blob_features(const Call& call) {
  for (const http::Header& header : call.request.headers) {
    const auto is_it = [&](std::string_view name) {
      return equal_ignoring_case(name, header.name);
    };
    if ((!header.value.empty() && header.value != "false" &&
         std::ranges::any_of(kUnsupportedHeaders, is_it)) ||
        (is_it("x-ms-delete-snapshots") && header.value != "include")) {
      return Error(errors::kUnsupportedHeader)
          .with("HeaderName", header.name)
          .with("Reason", kNotImplemented);
    }
  }
  for (const std::string_view name : kUnsupportedParameters) {
    if (call.url.get(name).empty()) continue;
    return Error(errors::kUnsupportedQueryParameter)
        .with("QueryParameterName", name)
        .with("Reason", kNotImplemented);
  }
  return Done{};
}

Conditions read_conditions(Call& call) {
  return {.if_match = call.header("if-match"),
          .if_none_match = call.header("if-none-match"),
          .if_modified_since = call.date_header("If-Modified-Since"),
          .if_unmodified_since = call.date_header("If-Unmodified-Since")};
}

BlobHeaders read_blob_headers(const Call& call) {
  BlobHeaders headers;
  for (const BlobHeaderName& name : kBlobHeaderNames)
    headers.*name.field = call.header(name.setter);
  return headers;
}

std::optional<ByteRange> read_range(Call& call) {
  const char* name = call.request.find("x-ms-range") != nullptr ? "x-ms-range" : "Range";
  const std::string_view text = call.request.header(name);
  if (text.empty()) return std::nullopt;
  const auto [unit, bounds] = cut(text, '=');
  const auto [first_text, last_text] = cut(bounds, '-');
  const auto first = parse_number<std::uint64_t>(first_text);
  const auto last = parse_number<std::uint64_t>(last_text);
  if (unit != "bytes" || !first || (!last && !bounds.ends_with('-')) ||
      (!last && !last_text.empty())) {
    call.fail(invalid_header(name, text));
    return std::nullopt;
  }
  return ByteRange{.first = *first, .last = last};
}

void verify_md5(Call& call, std::string_view claimed, std::string_view actual) {
  if (claimed.empty() || claimed == actual) return;
  if (from_base64(claimed).value_or("").size() != 16) call.fail(errors::kInvalidMd5);
  call.fail(Error(errors::kMd5Mismatch)
                .with("UserSpecifiedMd5", claimed)
                .with("ServerCalculatedMd5", actual));
}

std::string quoted_etag(const Call& call, const Revision& revision) {
  return call.version < ApiVersion{2011'08'18} ? revision.etag : '"' + revision.etag + '"';
}

void write_revision(Call& call, const Revision& revision) {
  call.response.add("ETag", quoted_etag(call, revision));
  call.response.add("Last-Modified", http_date(revision.modified_at));
}

void write_unleased(Call& call) {
  call.response.add("x-ms-lease-status", "unlocked");
  call.response.add("x-ms-lease-state", "available");
}

void write_blob_properties(Call& call, const BlobProperties& properties) {
  for (const BlobHeaderName& header : kBlobHeaderNames) {
    const std::string& value = properties.headers.*header.field;
    if (!value.empty() && header.field != &BlobHeaders::content_md5)
      call.response.add(header.name, value);
  }
  write_revision(call, properties.revision);
  call.write_metadata(properties.metadata);
  write_unleased(call);
  call.response.add("Accept-Ranges", "bytes");
  call.response.add("x-ms-blob-type", "BlockBlob");
  call.response.add("x-ms-creation-time", http_date(properties.created_at));
  call.response.add("x-ms-server-encrypted", "true");
}

}  // namespace lazuli::rest
