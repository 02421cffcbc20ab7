#pragma once

#include <array>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "lazuli/records.hpp"
#include "lazuli/result.hpp"

namespace lazuli {

/// The numbers and names are the stored format: add to the end, and change none.
enum class RecordKind : std::uint8_t {
  setting,
  issued,
  queue,
  message,
  container,
  blob,
  staged_block,
  table,
  entity
};

inline constexpr auto kRecordKindNames =
    std::to_array<std::string_view>({"settings", "issued", "queues", "messages", "containers",
                                     "blobs", "staged_blocks", "tables", "entities"});

constexpr std::string_view name_of(RecordKind kind) {
  return kRecordKindNames.at(static_cast<std::size_t>(kind));
}

/// A record as a journal has it.
struct Row {
  RecordKind kind{};
  RecordKey key = 0;
  /// The queue, container or table that it goes with; 0 if there is none.
  RecordKey parent = 0;
  std::string document{};
};

struct Change {
  enum class Action : std::uint8_t {
    put,
    erase,
    /// Erases the rows of this kind and parent, up to this key. It is quick however many they are.
    erase_children,
    /// Stores `piece`'s bytes, which are in memory, under this key.
    put_piece,
  };

  Action action{};
  Row row{};
  PiecePtr piece{};
};

/// Up to this size a piece shares the commit of its blob. A larger one is written beforehand.
inline constexpr std::uint64_t kLargestCommittedPiece = std::uint64_t{256} << 10;

/// Keeps an account's rows and content beyond the life of the process. It knows no service, and is
/// read only at start. It is the keeper of its pieces.
class Journal {
 public:
  using Writer = std::function<void(std::span<const Change>)>;
  using Reader = std::function<void(RecordKey key, RecordKey parent, std::string_view document)>;

  virtual ~Journal() = default;

  // Loading, during which nothing on disk changes. These throw if the store is damaged.

  /// The format that the rows are in.
  [[nodiscard]] virtual int format() const = 0;
  /// If so, its first write has to be `replace`.
  [[nodiscard]] virtual bool is_outdated() const = 0;
  /// In the order of their keys.
  virtual void read(std::string_view kind_name, const Reader& reader) = 0;
  /// Null if there is none.
  [[nodiscard]] virtual PiecePtr piece(std::int64_t id) const = 0;
  /// Rows up to this key may still be waiting to be erased, so no new one may have such a key.
  [[nodiscard]] virtual RecordKey last_erased_key() = 0;
  /// Ends the loading: from here on, a piece that nothing holds is reclaimed.
  virtual void start() = 0;
  /// The error for a user whose store could not be loaded.
  [[nodiscard]] virtual InputError unusable(std::string_view reason) const = 0;

  /// Stores all of the changes or none. It may wait for the disk.
  virtual Result<> commit(std::span<const Change> changes) = 0;
  /// Likewise if that is quick; else it does nothing and gives false.
  virtual bool try_commit(std::span<const Change> changes) = 0;
  /// Replaces all rows, in one commit and in the newest format, with those that `produce` writes.
  /// It may call `produce` a second time.
  virtual Result<> replace(const std::function<void(const Writer&)>& produce) = 0;

  [[nodiscard]] virtual bool keeps(const Piece& piece) const = 0;
  /// The piece that `bytes` will be, once a `put_piece` under its id is committed.
  virtual PiecePtr name_piece(const PiecePtr& bytes) = 0;
  /// For a piece too large for that. Safe from any thread.
  virtual std::unique_ptr<PieceWriter> open_writer() = 0;
  /// Pieces that are let go from here on stay in the store.
  virtual void stop_reclaiming() = 0;
};

}  // namespace lazuli
