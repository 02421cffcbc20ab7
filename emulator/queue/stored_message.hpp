#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "emulator/core/documents.hpp"

namespace lazuli {

/// A GUID in 16 bytes.
struct MessageId {
  /// Absent unless `text` is a GUID in lower case.
  static std::optional<MessageId> parse(std::string_view text);
  /// Throws `InputError` where `parse` would give nothing.
  static MessageId of(const Guid& guid);
  /// A random one, of version 4.
  static MessageId draw(Random& random);
  [[nodiscard]] Guid guid() const;
  bool operator==(const MessageId&) const = default;

  std::array<std::uint64_t, 2> halves{};
};

/// All of a message but its text.
struct MessageHead {
  RecordKey key = 0;
  MessageId id{};
  Time inserted_at{};
  Time expires_at{};
  DeliveryState delivery{};
};

/// A message in a queue. Its text follows it in the same allocation.
class StoredMessage : public MessageHead {
 public:
  struct Free {
    void operator()(StoredMessage* message) const { ::operator delete(message); }
  };
  using Owner = std::unique_ptr<StoredMessage, Free>;

  static Owner make(const MessageHead& head, std::string_view text);
  static Owner from_record(const MessageRecord& record);
  /// Throws if the document is damaged.
  static Owner from_row(RecordKey key, std::string_view document);

  StoredMessage(const StoredMessage&) = delete;
  StoredMessage& operator=(const StoredMessage&) = delete;

  [[nodiscard]] const MessageHead& head() const { return *this; }
  [[nodiscard]] std::string_view text() const {
    return {reinterpret_cast<const char*>(this + 1), size_};
  }
  [[nodiscard]] MessageRecord record(RecordKey queue) const;

 private:
  StoredMessage(const MessageHead& head, std::size_t size) : MessageHead(head), size_(size) {}

  std::size_t size_;
};

/// The same row as a `MessageRecord`.
struct MessageRow {
  RecordKey key;
  RecordKey queue;
  const StoredMessage* message;
};

template <>
struct RowOf<MessageRow> : StoredAs<RecordKind::message, &MessageRow::queue> {};

template <>
std::string to_document(const MessageRow& record);

}  // namespace lazuli
