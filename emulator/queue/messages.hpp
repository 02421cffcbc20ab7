#pragma once

#include <boost/multi_index/hashed_index.hpp>
#include <boost/multi_index/key.hpp>
#include <boost/multi_index/ordered_index.hpp>
#include <boost/multi_index_container.hpp>
#include <string_view>
#include <utility>

#include "emulator/core/journal.hpp"

namespace lazuli {

/// The messages of one queue, indexed so that no call scans them. Every change is journalled here.
class Messages {
  static std::string_view id_of(const MessageRecord& message) { return message.id.text(); }
  static std::pair<Time, RecordKey> turn_of(const MessageRecord& message) {
    return {message.delivery.visible_at, message.key};
  }

  using Index = boost::multi_index_container<
      MessageRecord, boost::multi_index::indexed_by<
                         boost::multi_index::ordered_unique<boost::multi_index::key<&turn_of>>,
                         boost::multi_index::ordered_non_unique<
                             boost::multi_index::key<&MessageRecord::expires_at>>,
                         boost::multi_index::hashed_unique<boost::multi_index::key<&id_of>,
                                                           std::hash<std::string_view>>>>;
  static constexpr int kByExpiry = 1;
  static constexpr int kById = 2;

 public:
  explicit Messages(Journal* journal) : journal_(journal) {}
  // Rollbacks refer to this object, so it stays where it is.
  Messages(const Messages&) = delete;
  Messages& operator=(const Messages&) = delete;

  /// In the order of delivery: by the time they become visible, then by age.
  [[nodiscard]] auto begin() const { return index_.begin(); }
  [[nodiscard]] auto end() const { return index_.end(); }
  [[nodiscard]] auto first_hidden(Time now) const {
    return index_.lower_bound(std::pair{now + Duration{1}, RecordKey{0}});
  }
  [[nodiscard]] std::size_t size() const { return index_.size(); }
  [[nodiscard]] const MessageRecord* find(std::string_view id) const;

  /// Takes in a message that the journal has already.
  void restore(MessageRecord message) { index_.insert(std::move(message)); }

  const MessageRecord& insert(MessageRecord message);
  void set_delivery(const MessageRecord& message, const DeliveryState& delivery);
  void erase(const MessageRecord& message);
  void erase_expired(Time now);
  void clear();

 private:
  void reorder(const MessageRecord& message, const DeliveryState& delivery);

  Journal* journal_;
  Index index_;
};

}  // namespace lazuli
