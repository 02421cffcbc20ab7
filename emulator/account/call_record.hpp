#pragma once

#include <array>
#include <string>
#include <vector>

#include "emulator/account/disturbance.hpp"
#include "lazuli/blob_requests.hpp"
#include "lazuli/queue_requests.hpp"
#include "lazuli/table_requests.hpp"
#include "lazuli/traffic.hpp"

namespace lazuli {

/// Is told of each call to an account, under the account's lock, once its outcome is final.
class CallObserver {
 public:
  virtual ~CallObserver() = default;
  virtual void observe(CallRecord call) = 0;

  /// If true, `disturb` is asked before each call.
  [[nodiscard]] virtual bool disturbs() const { return false; }
  /// Who calls from this IP address; empty if it does not tell.
  [[nodiscard]] virtual std::string_view client_at(std::string_view /*peer*/) const { return {}; }
  virtual void disturb(const CallHead& /*call*/, Disturbance& /*disturbance*/) {}
};

/// Its keys as the name and, if it is written, its JSON as the text.
Subject subject_of(const Entity& entity, bool is_written);

template <Request R>
std::vector<Subject> subjects_of(const R& request, const ResultOf<R>& result) {
  if constexpr (requires { request.content; }) {
    return {{.name = request.blob, .content = request.content}};
  } else if constexpr (requires { request.source.content; }) {
    return {{.name = request.blob, .content = request.source.content}};
  } else if constexpr (requires { request.blob; }) {
    return {{.name = request.blob}};
  } else if constexpr (requires { request.entity; }) {
    return {subject_of(request.entity, true)};
  } else if constexpr (requires { request.row_key; }) {
    return {
        subject_of({.partition_key = request.partition_key, .row_key = request.row_key}, false)};
  } else if constexpr (std::same_as<R, EntityGroupTransaction>) {
    std::vector<Subject> subjects;
    subjects.reserve(request.changes.size());
    for (const EntityChange& change : request.changes)
      subjects.push_back(subject_of(change.entity, change.operation != Operation::delete_entity));
    return subjects;
  } else if constexpr (std::same_as<R, PutMessage>) {
    if (!result) return {{.text = request.text}};
    return {{.name = result->id, .text = request.text, .expires_at = result->expires_at}};
  } else if constexpr (std::same_as<R, UpdateMessage>) {
    return {{.name = request.id, .text = request.text.value_or("")}};
  } else if constexpr (std::same_as<R, DeleteMessage>) {
    return {{.name = request.id}};
  } else if constexpr (std::same_as<typename R::Reply, std::vector<Message>>) {
    std::vector<Subject> subjects;
    if (!result) return subjects;
    for (const Message& message : *result) {
      subjects.push_back({.name = message.id,
                          .text = message.text,
                          .expires_at = message.expires_at,
                          .dequeue_count = message.dequeue_count});
    }
    return subjects;
  } else {
    return {};
  }
}

template <Request R>
std::string detail_of([[maybe_unused]] const R& request) {
  if constexpr (std::same_as<R, LeaseBlob>) {
    constexpr std::array kActions{"acquire", "renew", "change", "release", "break"};
    return kActions.at(static_cast<std::size_t>(request.order.action));
  } else {
    return {};
  }
}

template <Request R>
std::unique_ptr<CallRecord> record_of(const CallHead& call, Time time, const R& request,
                                      const ResultOf<R>& result) {
  return std::make_unique<CallRecord>(CallRecord{.time = time,
                                                 .caller = std::string(call.client),
                                                 .operation = call.operation,
                                                 .resource = std::string(call.resource),
                                                 .error = result ? "" : result.error().code,
                                                 .subjects = subjects_of(request, result),
                                                 .detail = detail_of(request)});
}

}  // namespace lazuli
