#include "emulator/queue/stored_message.hpp"

#include <new>

namespace lazuli {
namespace {

constexpr std::string_view kHexDigits = "0123456789abcdef";
constexpr std::size_t kDigitsInAHalf = 16;

/// Where each of a GUID's digits is in its text.
constexpr auto kDigitPlaces = [] {
  std::array<std::size_t, 2 * kDigitsInAHalf> places{};
  for (std::size_t place = 0; std::size_t& digit : places) {
    if (place == 8 || place == 13 || place == 18 || place == 23) ++place;
    digit = place++;
  }
  return places;
}();

/// By letter; above 15 for one that is no digit.
constexpr auto kDigitValues = [] {
  std::array<std::uint8_t, 256> values{};
  for (std::size_t letter = 0; letter < values.size(); ++letter)
    values[letter] = static_cast<std::uint8_t>(kHexDigits.find(static_cast<char>(letter)));
  return values;
}();

}  // namespace

std::optional<MessageId> MessageId::parse(std::string_view text) {
  if (text.size() != sizeof(Guid::letters) || text[8] != '-' || text[13] != '-' ||
      text[18] != '-' || text[23] != '-') {
    return std::nullopt;
  }
  MessageId id;
  unsigned all = 0;
#pragma GCC unroll 32
  for (std::size_t digit = 0; digit < kDigitPlaces.size(); ++digit) {
    const std::uint8_t value = kDigitValues[static_cast<unsigned char>(text[kDigitPlaces[digit]])];
    all |= value;
    id.halves[digit / kDigitsInAHalf] |= std::uint64_t{value} << (4 * (digit % kDigitsInAHalf));
  }
  return all < kHexDigits.size() ? std::optional(id) : std::nullopt;
}

MessageId MessageId::of(const Guid& guid) {
  const std::optional<MessageId> id = parse(guid.text());
  if (!id) throw InputError("a message's id must be a GUID in lower case");
  return *id;
}

// The version is the thirteenth digit, and the variant the top two bits of the seventeenth.
MessageId MessageId::draw(Random& random) {
  const std::uint64_t first = random.next();
  const std::uint64_t second = random.next();
  return {{(first & 0xFFF0'FFFF'FFFF'FFFF) | 0x0004'0000'0000'0000,
           (second & ~std::uint64_t{0xC}) | 0x8}};
}

Guid MessageId::guid() const {
  Guid guid;
  guid.letters.fill('-');
#pragma GCC unroll 32
  for (std::size_t digit = 0; digit < kDigitPlaces.size(); ++digit) {
    guid.letters[kDigitPlaces[digit]] =
        kHexDigits[(halves[digit / kDigitsInAHalf] >> (4 * (digit % kDigitsInAHalf))) & 15];
  }
  return guid;
}

StoredMessage::Owner StoredMessage::make(const MessageHead& head, std::string_view text) {
  void* room = ::operator new(sizeof(StoredMessage) + text.size());
  text.copy(static_cast<char*>(room) + sizeof(StoredMessage), text.size());
  return Owner(new (room) StoredMessage(head, text.size()));
}

StoredMessage::Owner StoredMessage::from_record(const MessageRecord& record) {
  return make({.key = record.key,
               .id = MessageId::of(record.id),
               .inserted_at = record.inserted_at,
               .expires_at = record.expires_at,
               .delivery = record.delivery},
              record.text);
}

MessageRecord StoredMessage::record(RecordKey queue) const {
  return {.key = key,
          .queue = queue,
          .id = id.guid(),
          .inserted_at = inserted_at,
          .expires_at = expires_at,
          .delivery = delivery,
          .text = std::string(text())};
}

}  // namespace lazuli
