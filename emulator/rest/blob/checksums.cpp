#include "emulator/rest/blob/checksums.hpp"

#include "emulator/rest/blob/structured_body.hpp"

namespace lazuli::rest {
namespace {

/// From this version a caller that sent an MD5 gets the CRC-64 too.
constexpr ApiVersion kBothChecksumsVersion{2026'10'06};

void add_check(const http::Exchange& exchange, http::Response& response, Check check) {
  if (check == Check::md5) {
    response.add("Content-MD5", md5_of(response.content.bytes()));
  } else if (check == Check::crc64) {
    Crc64 sum;
    sum.add(response.content.bytes());
    response.add("x-ms-content-crc64", sum.base64());
  } else {
    response.add("x-ms-structured-body", kStructuredFormat);
    response.add("x-ms-structured-content-length", std::to_string(response.content.size()));
    response.content = to_structured(response.content, [&] {
      if (response.content.size() > http::kMostBytesOnTheLoop) exchange.require_client();
    });
  }
}

}  // namespace

Digests::Digests(const Call& call, bool both, const ChecksumHeaders& claims) : claims_(claims) {
  const bool gets_md5 = call.version < kCrc64Version || !call.request.header(claims.md5).empty();
  // In the version that brought the CRC, recordings show an MD5 and the reference a CRC.
  if (both || gets_md5 || call.version == kCrc64Version) md5_.emplace();
  if (call.version >= kCrc64Version && (both || !gets_md5 || call.version >= kBothChecksumsVersion))
    crc64_.emplace();
}

void Digests::finish(Call& call) {
  if (md5_) call.upload_md5 = md5_->finish();
  if (crc64_) call.upload_crc64 = crc64_->base64();
  const std::string_view md5 = call.request.header(claims_.md5);
  const std::string_view crc64 = call.request.header(claims_.crc64);
  if (!crc64.empty() && !md5.empty()) {
    call.fail(errors::kBothCrc64AndMd5HeaderPresent);
  } else if (!crc64.empty() && from_base64(crc64).value_or("").size() != 8) {
    call.fail(invalid_header(claims_.crc64, crc64).with("Reason", "It is 8 bytes in base64."));
  } else if (!crc64.empty() && crc64_ && crc64 != call.upload_crc64) {
    call.fail(Error(errors::kCrc64Mismatch)
                  .with("UserSpecifiedCrc", crc64)
                  .with("ServerCalculatedCrc", call.upload_crc64));
  }
  verify_md5(call, md5, call.upload_md5);
}

void verify_md5(Call& call, std::string_view claimed, std::string_view actual) {
  if (claimed.empty() || claimed == actual) return;
  if (from_base64(claimed).value_or("").size() != 16) call.fail(errors::kInvalidMd5);
  call.fail(Error(errors::kMd5Mismatch)
                .with("UserSpecifiedMd5", claimed)
                .with("ServerCalculatedMd5", actual));
}

bool asks_structured(Call& call) {
  const std::string_view format = call.request.header("x-ms-structured-body");
  if (!format.empty() &&
      !std::ranges::equal(split_list(format, ';'), split_list(kStructuredFormat, ';'),
                          equal_ignoring_case)) {
    call.fail(invalid_header("x-ms-structured-body", format));
  }
  return !format.empty();
}

Task<> add_response_check(http::Exchange& exchange, Call& call) {
  const std::function<void()> add = [&] {
    add_check(exchange, call.response, call.response_check);
  };
  co_await exchange.work_on(call.response.content.size(), add);
}

}  // namespace lazuli::rest
