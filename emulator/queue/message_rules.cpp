// The calls on the messages of a queue.

#include <boost/container/small_vector.hpp>

#include "base/text/text.hpp"
#include "emulator/core/names.hpp"
#include "emulator/queue/limits.hpp"
#include "emulator/queue/queue.hpp"
#include "emulator/queue/receipt.hpp"

namespace lazuli {
namespace {

constexpr ParameterRange kBatchSize{.name = "numofmessages", .lowest = 1, .highest = kLargestBatch};
constexpr ApiVersion kLongLifeVersion{2017'07'29};

Result<> check_text(std::string_view text, const QueueLimits& limits) {
  if (text.size() > limits.message_size()) return limits.message_too_large();
  // Text from the C++ API has passed no XML parser, and one bad byte would spoil every later get.
  if (!is_xml_text(text)) return invalid_xml("The text holds a character that XML forbids.");
  return Done{};
}

Result<Time> expiry_of(const PutMessage& request, Moment at) {
  constexpr ParameterRange kUpToAWeek{
      .name = "messagettl", .lowest = 1, .highest = kDefaultTimeToLive.count()};
  const Seconds life = request.time_to_live;
  if (at.version < kLongLifeVersion && !kUpToAWeek.contains(life.count())) {
    return out_of_range(kUpToAWeek, life.count());
  }
  if (life == kForever || life >= std::chrono::floor<Seconds>(kNever - at.now)) return kNever;
  if (life <= Seconds{0}) {
    return invalid_parameter("messagettl", std::to_string(life.count()),
                             "Value must be greater than or equal to 1, or -1.");
  }
  return at.now + life;
}

Error hidden_past_expiry(Seconds visibility_timeout) {
  return invalid_parameter("visibilitytimeout", std::to_string(visibility_timeout.count()),
                           "messagettl must be greater than visibilitytimeout");
}

// A receipt holds until a get or an update replaces it, even after its timeout has run out.
Result<const StoredMessage*> held_message(const Messages& messages, std::string_view id,
                                          std::string_view receipt) {
  const StoredMessage* message = messages.find(id);
  if (message != nullptr && receipt == receipt_for(message->delivery)) return message;
  if (looks_like_receipt(receipt)) return errors::kMessageNotFound;
  return invalid_parameter("popreceipt", receipt, "Invalid pop receipt format");
}

// Most gets find nothing, and these two keep the cost of the others out of them.
[[gnu::flatten]] ResultOf<GetMessages> no_messages() { return std::vector<Message>(); }

template <class NextDelivery>
[[gnu::noinline]] ResultOf<GetMessages> hand_out(Messages& messages, const GetMessages& request,
                                                 Time now, const DeliveryQuirks& quirks,
                                                 NextDelivery next_delivery) {
  std::vector<Message> batch;
  boost::container::small_vector<const StoredMessage*, 2 * kLargestBatch> front;
  const auto count = static_cast<std::size_t>(request.count);
  for (const StoredMessage& next : messages) {
    if (front.size() == count + quirks.skip || next.delivery.visible_at > now) break;
    front.push_back(&next);
  }
  const Duration promised = request.visibility_timeout;
  batch.reserve(std::min(count, front.size()));
  for (std::size_t place = 0; place < std::min(count, front.size()); ++place) {
    const StoredMessage& next = *front[(place + quirks.skip) % front.size()];
    messages.set_delivery(
        next, next_delivery(now + std::min(promised, quirks.hide_for.value_or(promised)),
                            next.delivery.dequeue_count + 1));
    batch.push_back(describe(next, receipt_for(next.delivery), next.text()));
    batch.back().visible_at = now + promised;
  }
  return batch;
}

}  // namespace

DeliveryState QueueService::next_delivery(Time visible_at, std::int32_t dequeue_count) {
  return {.visible_at = visible_at,
          .receipt_nonce = static_cast<std::uint32_t>(random_.next()),
          .dequeue_count = dequeue_count,
          .receipt_time = visible_at};
}

ResultOf<PutMessage> QueueService::apply(const PutMessage& request, Moment at) {
  const QueueLimits limits(profile_, at.version);
  const ParameterRange visibility = limits.visibility_from(0);
  if (!visibility.contains(request.visibility_timeout.count())) {
    return out_of_range(visibility, request.visibility_timeout.count());
  }
  const Result<Time> expiry = expiry_of(request, at);
  if (!expiry) return expiry.error();
  const Time visible_at = at.now + request.visibility_timeout;
  if (visible_at >= *expiry) return hidden_past_expiry(request.visibility_timeout);
  if (const Result<> valid = check_text(request.text, limits); !valid) return valid.error();
  Queue* queue = open(request.queue, at.now);
  if (queue == nullptr) return not_found(request.queue, errors::kQueueNotFound);

  const MessageId id = MessageId::draw(random_);
  const StoredMessage& message = queue->messages.insert({.key = transaction_.next_key(),
                                                         .id = id,
                                                         .inserted_at = at.now,
                                                         .expires_at = *expiry,
                                                         .delivery = next_delivery(visible_at, 0)},
                                                        request.text);
  return describe(message, receipt_for(message.delivery), {});
}

// A get hides a message rather than removing it, so the work of a dead worker comes back.
ResultOf<GetMessages> QueueService::apply(const GetMessages& request, Moment at,
                                          const DeliveryQuirks& quirks) {
  if (!kBatchSize.contains(request.count)) return out_of_range(kBatchSize, request.count);
  const ParameterRange visibility = QueueLimits(profile_, at.version).visibility_from(1);
  if (!visibility.contains(request.visibility_timeout.count())) {
    return out_of_range(visibility, request.visibility_timeout.count());
  }
  Queue* queue = open(request.queue, at.now);
  if (queue == nullptr) return not_found(request.queue, errors::kQueueNotFound);
  if (queue->messages.size() == 0) return no_messages();
  return hand_out(queue->messages, request, at.now, quirks,
                  [this](Time visible_at, std::int32_t dequeue_count) {
                    return next_delivery(visible_at, dequeue_count);
                  });
}

ResultOf<PeekMessages> QueueService::apply(const PeekMessages& request, Moment at) {
  if (!kBatchSize.contains(request.count)) return out_of_range(kBatchSize, request.count);
  const Queue* queue = open(request.queue, at.now);
  if (queue == nullptr) return not_found(request.queue, errors::kQueueNotFound);

  std::vector<Message> batch;
  for (const StoredMessage& next : queue->messages) {
    if (std::ssize(batch) == request.count || next.delivery.visible_at > at.now) break;
    batch.push_back(describe(next, {}, next.text()));
  }
  return batch;
}

ResultOf<UpdateMessage> QueueService::apply(const UpdateMessage& request, Moment at) {
  const QueueLimits limits(profile_, at.version);
  const ParameterRange visibility = limits.visibility_from(0);
  if (!visibility.contains(request.visibility_timeout.count())) {
    return out_of_range(visibility, request.visibility_timeout.count());
  }
  if (request.text) {
    if (const Result<> valid = check_text(*request.text, limits); !valid) return valid.error();
  }
  Queue* queue = open(request.queue, at.now);
  if (queue == nullptr) return not_found(request.queue, errors::kQueueNotFound);
  const auto held = held_message(queue->messages, request.id, request.receipt);
  if (!held) return held.error();
  const StoredMessage* message = *held;
  const Time visible_at = at.now + request.visibility_timeout;
  if (visible_at > message->expires_at) return hidden_past_expiry(request.visibility_timeout);

  const DeliveryState delivery = next_delivery(visible_at, message->delivery.dequeue_count);
  if (request.text) {
    MessageHead rewritten = message->head();
    rewritten.delivery = delivery;
    queue->messages.erase(*message);
    message = &queue->messages.insert(rewritten, *request.text);
  } else {
    queue->messages.set_delivery(*message, delivery);
  }
  return describe(*message, receipt_for(delivery), {});
}

Result<> QueueService::apply(const DeleteMessage& request, Moment at) {
  Queue* queue = open(request.queue, at.now);
  if (queue == nullptr) return not_found(request.queue, errors::kQueueNotFound);
  const auto held = held_message(queue->messages, request.id, request.receipt);
  if (!held) return held.error();
  queue->messages.erase(**held);
  return Done{};
}

Result<> QueueService::apply(const ClearMessages& request, Moment /*at*/) {
  Queue* queue = find(request.queue);
  if (queue == nullptr) return not_found(request.queue, errors::kQueueNotFound);
  queue->messages.clear();
  return Done{};
}

}  // namespace lazuli
