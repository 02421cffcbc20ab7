#include "lazuli/content.hpp"

#include <algorithm>

namespace lazuli {
namespace {

class MemoryPiece final : public Piece {
 public:
  explicit MemoryPiece(std::string bytes) : bytes_(std::move(bytes)) {}

  [[nodiscard]] std::uint64_t size() const override { return bytes_.size(); }
  void read(std::uint64_t offset, std::span<char> into) const override {
    bytes_.copy(into.data(), into.size(), offset);
  }
  [[nodiscard]] std::string_view in_memory() const override { return bytes_; }

 private:
  std::string bytes_;
};

class Zeros final : public Piece {
 public:
  [[nodiscard]] std::uint64_t size() const override { return UINT64_MAX; }
  void read(std::uint64_t /*offset*/, std::span<char> into) const override {
    std::ranges::fill(into, '\0');
  }
};

class MemoryWriter final : public PieceWriter {
 public:
  explicit MemoryWriter(std::uint64_t expected_size) { bytes_.reserve(expected_size); }

  void write(std::string_view bytes) override { bytes_.append(bytes); }
  PiecePtr finish() override { return piece_in_memory(std::move(bytes_)); }

 private:
  std::string bytes_;
};

}  // namespace

PiecePtr piece_in_memory(std::string bytes) {
  return std::make_shared<MemoryPiece>(std::move(bytes));
}

const PiecePtr& piece_of_zeros() {
  static const PiecePtr kZeros = std::make_shared<Zeros>();
  return kZeros;
}

std::unique_ptr<PieceWriter> writer_to_memory(std::uint64_t expected_size) {
  return std::make_unique<MemoryWriter>(expected_size);
}

void Content::append(PiecePtr piece, std::uint64_t offset, std::uint64_t length) {
  if (length == 0) return;
  extents_.push_back(
      {.piece = std::move(piece), .offset = offset, .length = length, .end = size() + length});
}

void Content::append(const Content& more) {
  for (const Extent& extent : more.extents_) append(extent.piece, extent.offset, extent.length);
}

Content Content::slice(std::uint64_t offset, std::uint64_t length) const {
  Content part;
  for (auto extent = std::ranges::upper_bound(extents_, offset, {}, &Extent::end);
       extent != extents_.end() && part.size() < length; ++extent) {
    const std::uint64_t left = extent->end - (offset + part.size());
    part.append(extent->piece, extent->offset + extent->length - left,
                std::min(left, length - part.size()));
  }
  return part;
}

void Content::read_into(std::string& buffer) const {
  const std::size_t start = buffer.size();
  buffer.resize(start + size());
  for (const Extent& extent : extents_) {
    extent.piece->read(extent.offset, std::span(buffer).subspan(start + extent.end - extent.length,
                                                                extent.length));
  }
}

std::string Content::bytes() const {
  std::string all;
  read_into(all);
  return all;
}

}  // namespace lazuli
