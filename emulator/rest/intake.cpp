#include "emulator/rest/intake.hpp"

#include "emulator/blob/limits.hpp"
#include "emulator/core/crypto.hpp"
#include "emulator/queue/limits.hpp"

namespace lazuli::rest {
namespace {

/// Content up to this size is hashed on the event loop, which takes under half a millisecond.
constexpr std::uint64_t kLargestBufferedUpload = std::uint64_t{256} << 10;

QueueLimits queue_limits(const Call& call) { return {call.account->profile(), call.version}; }

std::uint64_t limit_of(const Call& call, Body body) {
  switch (body) {
    // The message limit counts unescaped bytes, and one of them can take ten to write.
    case Body::message:
      return (10 * queue_limits(call).message_size()) + 4096;
    case Body::block_list:
      return 8 * kMebibyte;
    case Body::block:
      return upload_limits(call.version).block;
    case Body::blob:
      return upload_limits(call.version).blob;
    default:
      return 64 << 10;
  }
}

Task<> buffer_body(http::Exchange& exchange, Call& call, Body body) {
  const std::uint64_t limit = limit_of(call, body);
  const http::BodyState state = co_await exchange.read_body(limit);
  if (state == http::BodyState::malformed) {
    call.fail(Error(errors::kInvalidInput).with("Reason", "The chunked body is malformed."));
  } else if (state == http::BodyState::too_large) {
    call.fail(body == Body::message ? queue_limits(call).message_too_large()
                                    : body_too_large(limit));
  }
}

Task<> stream_upload(http::Exchange& exchange, Call& call, std::uint64_t size, bool hashed) {
  const std::unique_ptr<PieceWriter> writer = call.account->open_writer(size);
  Md5 md5;
  const std::function<void(std::string_view)> write = [&](std::string_view part) {
    if (hashed) md5.add(part);
    writer->write(part);
  };
  co_await exchange.stream_body(write);
  const std::function<void()> finish = [&] { call.upload = Content(writer->finish()); };
  co_await exchange.offload(finish);
  if (hashed) call.upload_md5 = md5.finish();
}

Task<> take_upload(http::Exchange& exchange, Call& call, Body body) {
  const std::optional<std::uint64_t> size = call.request.content_length;
  if (!size) {
    call.fail(errors::kMissingContentLengthHeader);
    co_return;
  }
  // Newer versions hash a block only for a caller who sent a hash.
  const bool hashed = body == Body::blob || call.version < ApiVersion{2019'02'02} ||
                      call.request.find("content-md5") != nullptr;
  if (*size > kLargestBufferedUpload && *size <= limit_of(call, body)) {
    co_await stream_upload(exchange, call, *size, hashed);
    co_return;
  }
  co_await buffer_body(exchange, call, body);
  if (hashed) call.upload_md5 = md5_of(call.request.body);
  call.upload = call.request.body;
}

}  // namespace

Task<> take_body(http::Exchange& exchange, Call& call, Body body) {
  const bool is_upload = body == Body::blob || body == Body::block;
  return is_upload ? take_upload(exchange, call, body) : buffer_body(exchange, call, body);
}

}  // namespace lazuli::rest
