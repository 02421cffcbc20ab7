#include "emulator/rest/pipeline/intake.hpp"

#include "emulator/blob/limits.hpp"

#include "emulator/queue/limits.hpp"
#include "emulator/rest/blob/checksums.hpp"
#include "emulator/rest/blob/structured_body.hpp"

namespace lazuli::rest {
namespace {

QueueLimits queue_limits(const Call& call) { return {call.account->profile(), call.version}; }

Task<> buffer_body(http::Exchange& exchange, Call& call, Body body, std::uint64_t limit) {
  const http::BodyState state = co_await exchange.read_body(limit);
  if (state == http::BodyState::malformed) {
    call.fail(Error(errors::kInvalidInput).with("Reason", "The chunked body is malformed."));
  } else if (state == http::BodyState::too_large) {
    call.fail(body == Body::message ? queue_limits(call).message_too_large()
                                    : body_too_large(limit));
  }
}

Task<> take_document(http::Exchange& exchange, Call& call, Body body) {
  co_await buffer_body(exchange, call, body, limit_of(call, body));
  Digests digests(call, false);
  const std::function<void()> hash = [&] { digests.add(call.request.body); };
  co_await exchange.work_on(call.request.body.size(), hash);
  digests.finish(call);
}

/// The size of the content in a body, which is less than the body's if that is structured.
std::uint64_t content_size(Call& call, Body body, bool structured) {
  constexpr std::string_view kLength = "x-ms-structured-content-length";
  if (!call.request.content_length) call.fail(errors::kMissingContentLengthHeader);
  const std::uint64_t whole = call.request.content_length.value_or(0);
  if (structured) call.require_header(kLength);
  const std::uint64_t size =
      structured ? call.number_header<std::uint64_t>(kLength).value_or(0) : whole;
  if (size > whole || whole - size > kMaxFraming)
    call.fail(invalid_header(kLength, call.request.header(kLength)));
  if (size > limit_of(call, body)) call.fail(body_too_large(limit_of(call, body)));
  return size;
}

Task<> take_upload(http::Exchange& exchange, Call& call, Body body) {
  const bool structured = asks_structured(call);
  const std::uint64_t size = content_size(call, body, structured);
  if (call.error) co_return;
  const std::uint64_t whole = call.request.content_length.value_or(0);
  const bool small = whole <= kLargestCommittedPiece;
  const std::unique_ptr<PieceWriter> writer =
      small ? writer_to_memory(size) : call.account->open_writer(size);
  Digests digests(call, body == Body::blob);
  StructuredReader reader(whole, size);
  // The MD5 takes as long as all else together, so it gets a thread of its own.
  const std::array<http::Sink, 2> plain{[&](std::string_view part) { digests.add_to_md5(part); },
                                        [&](std::string_view part) {
                                          digests.add_to_crc64(part);
                                          writer->write(part);
                                        }};
  const http::Sink store = [&](std::string_view part) {
    for (const http::Sink& sink : plain) sink(part);
  };
  const http::Sink unwrap = [&](std::string_view part) { reader.feed(part, store); };
  const std::span<const http::Sink> sinks =
      structured ? std::span(&unwrap, 1) : std::span<const http::Sink>(plain);
  const std::function<void()> finish = [&] { call.upload = Content(writer->finish()); };
  if (small) {
    co_await buffer_body(exchange, call, body, whole);
    const std::function<void()> take_whole = [&] {
      for (const http::Sink& sink : sinks) sink(call.request.body);
      finish();
    };
    co_await exchange.work_on(whole, take_whole);
  } else {
    co_await exchange.stream_body(sinks);
    co_await exchange.offload(finish);
  }
  if (structured) {
    if (const Result<> valid = reader.finish(); !valid) call.fail(valid.error());
  }
  digests.finish(call);
}

}  // namespace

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
    case Body::append:
      return upload_limits(call.version).append;
    case Body::page:
      return kMaxPageWrite;
    case Body::batch:
    case Body::entity:
      return 4 * kMebibyte;
    default:
      return 64 << 10;
  }
}

Task<> take_body(http::Exchange& exchange, Call& call, Body body) {
  if (body >= Body::block) return take_upload(exchange, call, body);
  if (body >= Body::tags) return take_document(exchange, call, body);
  return buffer_body(exchange, call, body, limit_of(call, body));
}

}  // namespace lazuli::rest
