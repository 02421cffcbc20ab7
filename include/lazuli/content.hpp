#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lazuli {

/// The bytes of one upload, wherever they are kept. They never change, so blobs and readers share
/// a piece, and its space is given back when the last of them lets go.
class Piece {
 public:
  /// Who keeps a piece, and under what number.
  struct Home {
    const void* keeper = nullptr;
    std::int64_t id = 0;
  };

  virtual ~Piece() = default;
  [[nodiscard]] virtual std::uint64_t size() const = 0;
  /// Fills `into` from `offset` on. Safe from any thread; throws if the disk fails.
  virtual void read(std::uint64_t offset, std::span<char> into) const = 0;
  /// All of the bytes, if they are at hand; else empty.
  [[nodiscard]] virtual std::string_view in_memory() const { return {}; }
  /// The file that holds exactly these bytes, for the kernel to send from; empty if there is none.
  [[nodiscard]] virtual std::string file() const { return {}; }
  [[nodiscard]] virtual Home home() const { return {}; }
};

using PiecePtr = std::shared_ptr<const Piece>;

/// Makes a piece from bytes that come in parts. Dropped unfinished, it leaves nothing behind.
class PieceWriter {
 public:
  virtual ~PieceWriter() = default;
  virtual void write(std::string_view bytes) = 0;
  virtual PiecePtr finish() = 0;
};

PiecePtr piece_in_memory(std::string bytes);
/// As many zeros as are asked for, in no space.
const PiecePtr& piece_of_zeros();
std::unique_ptr<PieceWriter> writer_to_memory(std::uint64_t expected_size);

/// A handle on a run of bytes. Copying, slicing and joining handles copies none of the bytes.
class Content {
 public:
  struct Extent {
    PiecePtr piece;
    std::uint64_t offset;  // Within the piece.
    std::uint64_t length;
    std::uint64_t end;  // Within the content.
  };

  Content() = default;
  Content(std::string bytes) : Content(piece_in_memory(std::move(bytes))) {}
  Content(const char* text) : Content(std::string(text)) {}
  explicit Content(const PiecePtr& piece) { append(piece, 0, piece->size()); }

  void append(PiecePtr piece, std::uint64_t offset, std::uint64_t length);
  void append(const Content& more);

  [[nodiscard]] std::uint64_t size() const { return extents_.empty() ? 0 : extents_.back().end; }
  [[nodiscard]] const std::vector<Extent>& extents() const { return extents_; }
  /// Cut short where the content ends.
  [[nodiscard]] Content slice(std::uint64_t offset, std::uint64_t length) const;
  /// Appends all of the bytes to `buffer`.
  void read_into(std::string& buffer) const;
  [[nodiscard]] std::string bytes() const;
  /// Hands the bytes to `sink` in parts of a bounded size.
  template <class Sink>
  void for_each_part(Sink sink) const {
    constexpr std::uint64_t kPart = std::uint64_t{256} << 10;
    std::string part;
    for (std::uint64_t offset = 0; offset < size(); offset += kPart, part.clear()) {
      slice(offset, kPart).read_into(part);
      sink(std::string_view(part));
    }
  }

 private:
  std::vector<Extent> extents_;
};

}  // namespace lazuli
