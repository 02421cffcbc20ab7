#pragma once

#include "emulator/rest/pipeline/call.hpp"

// The multipart bodies of Blob Batch.
namespace lazuli::rest {

/// The parts' views point into `request`'s body.
Result<std::vector<BatchPart>> parse_batch(const http::Request& request);

void append_part(std::string& body, std::string_view boundary, std::string_view content_id,
                 const http::Response& response);

/// One part as a request of its own. It has no body, and waits through the batch's connection.
class PartExchange final : public http::Exchange {
 public:
  PartExchange(http::Exchange& batch, http::Request part) : batch_(&batch) {
    request = std::move(part);
  }

  Task<http::BodyState> read_body(std::uint64_t /*limit*/) override {
    co_return http::BodyState::complete;
  }
  Task<> stream_body(std::span<const http::Sink> /*sinks*/) override { co_return; }
  Task<> offload(const std::function<void()>& work) override { return batch_->offload(work); }
  [[nodiscard]] bool is_on_lane(std::size_t number) const override {
    return batch_->is_on_lane(number);
  }
  Task<> change_lane(std::size_t number) override { return batch_->change_lane(number); }
  Task<> yield() override { return batch_->yield(); }
  Task<> wait(Duration timeout, Bell* bell) override { return batch_->wait(timeout, bell); }

 private:
  http::Exchange* batch_;
};

}  // namespace lazuli::rest
