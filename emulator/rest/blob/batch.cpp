#include "emulator/rest/blob/batch.hpp"

#include <fmt/core.h>

#include "emulator/rest/codecs/multipart.hpp"

namespace lazuli::rest {
namespace {

constexpr std::size_t kMaxParts = 256;

Error invalid_batch(std::string_view reason) {
  return Error(errors::kInvalidInput).with("Reason", reason);
}

}  // namespace

Result<std::vector<BatchPart>> parse_batch(const http::Request& request) {
  const auto sections = split_multipart(request.header("content-type"), request.body, kMaxParts);
  if (!sections) return sections.error();
  std::vector<BatchPart> parts;
  for (const Section& section : *sections) {
    BatchPart& part = parts.emplace_back();
    part.content_id = section.content_id;
    read_inner_request(part.request, section.content, request);
  }
  if (parts.empty() || parts.size() > kMaxParts)
    return invalid_batch("A batch has 1 to 256 parts.");
  for (const BatchPart& part : parts) {
    if (part.request.method != parts.front().request.method)
      return errors::kAllBatchSubRequestsShouldBeSameApi;
  }
  return parts;
}

void append_part(std::string& body, std::string_view boundary, std::string_view content_id,
                 const http::Response& response) {
  body += fmt::format("--{}\r\nContent-Type: application/http\r\n", boundary);
  if (!content_id.empty()) body += fmt::format("Content-ID: {}\r\n", content_id);
  const std::string_view usual = response.status == 202 ? "Accepted" : "OK";
  body += fmt::format("\r\nHTTP/1.1 {} {}\r\n{}", response.status,
                      response.reason.empty() ? usual : response.reason, response.headers);
  if (!response.body.empty())
    body += fmt::format("Content-Length: {}\r\n\r\n{}", response.body.size(), response.body);
  body += "\r\n";
}

}  // namespace lazuli::rest
