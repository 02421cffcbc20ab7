#include "emulator/queue/messages.hpp"

namespace lazuli {

const MessageRecord* Messages::find(std::string_view id) const {
  const auto found = index_.get<kById>().find(id);
  return found == index_.get<kById>().end() ? nullptr : &*found;
}

const MessageRecord& Messages::insert(MessageRecord message) {
  const MessageRecord& stored = *index_.insert(index_.end(), std::move(message));
  if (journal_ != nullptr) {
    journal_->put(stored);
    journal_->on_rollback([this, id = stored.id] { index_.get<kById>().erase(id.text()); });
  }
  return stored;
}

void Messages::set_delivery(const MessageRecord& message, const DeliveryState& delivery) {
  if (journal_ != nullptr) {
    journal_->put(message.key, delivery);
    journal_->on_rollback(
        [this, id = message.id, before = message.delivery] { reorder(*find(id.text()), before); });
  }
  reorder(message, delivery);
}

void Messages::erase(const MessageRecord& message) {
  auto node = index_.extract(index_.iterator_to(message));
  if (journal_ != nullptr) {
    journal_->erase(RecordKind::message, node.value().key);
    journal_->on_rollback(
        [this, erased = std::move(node.value())]() mutable { restore(std::move(erased)); });
  }
}

void Messages::erase_expired(Time now) {
  const auto& by_expiry = index_.get<kByExpiry>();
  while (!by_expiry.empty() && by_expiry.begin()->expires_at <= now) erase(*by_expiry.begin());
}

void Messages::clear() {
  const auto cleared = std::make_shared<Index>();
  cleared->swap(index_);
  if (journal_ != nullptr) {
    for (const MessageRecord& message : *cleared) journal_->erase(RecordKind::message, message.key);
    journal_->on_rollback([this, cleared] { index_.swap(*cleared); });
  }
}

void Messages::reorder(const MessageRecord& message, const DeliveryState& delivery) {
  index_.modify(index_.iterator_to(message),
                [&](MessageRecord& changed) { changed.delivery = delivery; });
}

}  // namespace lazuli
