// The calls on the service and on whole queues.

#include <algorithm>
#include <unordered_map>

#include "base/text/text.hpp"
#include "emulator/core/loading.hpp"
#include "emulator/core/names.hpp"
#include "emulator/core/tracked.hpp"
#include "emulator/queue/queue.hpp"

namespace lazuli {

QueueService::QueueService(const Profile& profile, Random random, Transaction& transaction)
    : profile_(profile),
      random_(random),
      transaction_(transaction),
      charge_(transaction.budget()) {}

QueueService::~QueueService() = default;

void QueueService::load(AccountState& state, Journal* unread) {
  properties_ = std::move(state.queue_properties);
  std::unordered_map<RecordKey, Messages*> by_key;
  RecordKey last_key = 0;
  for (QueueRecord& record : state.queues) {
    auto& queue = queues_[record.name] = std::make_unique<Queue>(transaction_);
    last_key = std::max(last_key, record.key);
    by_key[record.key] = &queue->messages;
    charge_.add(footprint_of_resource(record.metadata));
    queue->record = std::move(record);
  }
  const auto restore = [&](RecordKey queue, StoredMessage::Owner message) {
    last_key = std::max(last_key, message->key);
    parent_in(by_key, queue)->restore(std::move(message));
  };
  for (const MessageRecord& message : state.messages)
    restore(message.queue, StoredMessage::from_record(message));
  if (unread != nullptr) {
    unread->read(name_of(RecordKind::message),
                 [&](RecordKey key, RecordKey queue, std::string_view document) {
                   restore(queue, StoredMessage::from_row(key, document));
                 });
    transaction_.note_key(last_key);
  }
  for (const auto& [name, queue] : queues_) queue->messages.end_restoring();
  // An account that is given the same seed again must not draw the ids that it already holds.
  random_ = Random(random_.next(), static_cast<std::uint64_t>(last_key));
}

std::int64_t QueueService::footprint() const {
  std::int64_t bytes = charge_.bytes();
  for (const auto& [name, queue] : queues_) bytes += queue->messages.footprint_of_copy();
  return bytes;
}

void QueueService::copy_into(AccountState& state, Time now) const {
  state.queue_properties = properties_;
  for (const auto& [name, queue] : queues_) {
    state.queues.push_back(queue->record);
    for (const StoredMessage& message : queue->messages) {
      if (message.expires_at > now) state.messages.push_back(message.record(queue->record.key));
    }
  }
}

bool QueueService::shed_expired(std::string_view queue, Time now) {
  if (queue.empty()) {
    return std::ranges::any_of(queues_,
                               [&](const auto& entry) { return shed_expired(entry.first, now); });
  }
  Queue* found = find(queue);
  if (found == nullptr || !found->messages.has_expired(now)) return false;
  found->messages.erase_expired(now, kFewRecords / 2);
  return true;
}

void QueueService::count_expiring(Time from, Time to, Expiring& expiring) const {
  for (const auto& [name, queue] : queues_) {
    if (const std::size_t count = queue->messages.count_expiring(from, to); count != 0)
      expiring.messages[name] = count;
  }
}

void QueueService::put(Queue& queue, QueueRecord next) {
  transaction_.charge(charge_, footprint_of(next.metadata) - footprint_of(queue.record.metadata));
  tracked::assign(transaction_, queue.record, std::move(next));
}

ResultOf<ListQueues> QueueService::apply(const ListQueues& request, Moment /*at*/) {
  return page_of<QueueInfo>(queues_, request.page, [](const std::unique_ptr<Queue>& queue) {
    return QueueInfo{.name = queue->record.name, .metadata = queue->record.metadata};
  });
}

ResultOf<GetQueueServiceProperties> QueueService::apply(
    const GetQueueServiceProperties& /*request*/, Moment /*at*/) {
  return properties_;
}

Result<> QueueService::apply(const SetQueueServiceProperties& request, Moment /*at*/) {
  auto next = request.change.applied_to(properties_);
  if (!next) return next.error();
  tracked::assign(transaction_, Setting::queue_properties, properties_, *std::move(next));
  return Done{};
}

// The secondary reads the primary's own data, so it is never behind.
ResultOf<GetQueueServiceStats> QueueService::apply(const GetQueueServiceStats& /*request*/,
                                                   Moment at) {
  return GetQueueServiceStats::Reply{.last_sync = at.now};
}

ResultOf<QueuePreflight> QueueService::apply(const QueuePreflight& request, Moment /*at*/) const {
  const CorsRule* rule =
      matching_rule(properties_.cors, request.origin, request.method, request.headers);
  if (rule == nullptr) return errors::kCorsPreflightFailure;
  return *rule;
}

const std::vector<AccessPolicy>* QueueService::policies_of(const std::string& queue) const {
  const auto found = queues_.find(queue);
  return found == queues_.end() ? nullptr : &found->second->record.policies;
}

ResultOf<CreateQueue> QueueService::apply(const CreateQueue& request, Moment at) {
  if (const Result<> valid = check_resource_name(request.queue); !valid) return valid.error();
  if (const Result<> valid = check_metadata(request.metadata); !valid) return valid.error();
  if (const Queue* queue = open(request.queue, at.now)) {
    if (!same_metadata(queue->record.metadata, request.metadata)) {
      return errors::kQueueAlreadyExists;
    }
    return CreateQueue::Reply{.created = false};
  }
  const auto& queue =
      tracked::emplace(transaction_, queues_, request.queue, std::make_unique<Queue>(transaction_));
  transaction_.on_rollback([this] { latest_ = nullptr; });
  transaction_.charge(charge_, footprint_of_resource({}));
  put(*queue,
      {.key = transaction_.next_key(), .name = request.queue, .metadata = request.metadata});
  return CreateQueue::Reply{.created = true};
}

Result<> QueueService::apply(const DeleteQueue& request, Moment /*at*/) {
  Queue* queue = find(request.queue);
  if (queue == nullptr) return not_found(request.queue, errors::kQueueNotFound);
  queue->messages.clear();
  transaction_.erase(RecordKind::queue, queue->record.key);
  transaction_.charge(charge_, -footprint_of_resource(queue->record.metadata));
  tracked::erase(transaction_, queues_, request.queue);
  latest_ = nullptr;
  return Done{};
}

ResultOf<GetQueueMetadata> QueueService::apply(const GetQueueMetadata& request, Moment at) {
  const Queue* queue = open(request.queue, at.now);
  if (queue == nullptr) return not_found(request.queue, errors::kQueueNotFound);
  return QueueInfo{.name = request.queue,
                   .metadata = queue->record.metadata,
                   .message_count = queue->messages.size()};
}

Result<> QueueService::apply(const SetQueueMetadata& request, Moment at) {
  if (Result<> valid = check_metadata(request.metadata); !valid) return valid;
  Queue* queue = open(request.queue, at.now);
  if (queue == nullptr) return not_found(request.queue, errors::kQueueNotFound);
  QueueRecord next = queue->record;
  next.metadata = request.metadata;
  put(*queue, std::move(next));
  return Done{};
}

ResultOf<GetQueueAcl> QueueService::apply(const GetQueueAcl& request, Moment at) {
  const Queue* queue = open(request.queue, at.now);
  if (queue == nullptr) return not_found(request.queue, errors::kQueueNotFound);
  return queue->record.policies;
}

Result<> QueueService::apply(const SetQueueAcl& request, Moment at) {
  if (Result<> valid = check_policies(request.policies, "raup"); !valid) return valid;
  Queue* queue = open(request.queue, at.now);
  if (queue == nullptr) return not_found(request.queue, errors::kQueueNotFound);
  QueueRecord next = queue->record;
  next.policies = request.policies;
  put(*queue, std::move(next));
  return Done{};
}

}  // namespace lazuli
