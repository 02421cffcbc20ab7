#pragma once

#include "emulator/blob/described.hpp"
#include "emulator/core/document_codec.hpp"

namespace lazuli {

/// Throws unless the store has that piece, with at least `size` bytes.
inline PiecePtr stored_piece(Loading& loading, std::int64_t id, std::uint64_t size) {
  PiecePtr piece = loading.journal.piece(id);
  if (piece == nullptr || piece->size() < size)
    throw std::runtime_error("content/" + std::to_string(id) + " is missing or cut short");
  return piece;
}

/// A piece, an offset and a length for each extent.
template <>
struct Codec<Content> {
  static void encode(std::string& into, const Content& content) {
    into += '[';
    for (const Content::Extent& extent : content.extents()) {
      encode_array(into, extent.piece->home().id, extent.offset, extent.length);
      into += ',';
    }
    close_json(into, ']');
  }
  static void decode(const boost::json::value& from, Content& content, Loading& loading) {
    for (const boost::json::value& extent : from.as_array()) {
      const auto offset = extent.at(1).to_number<std::uint64_t>();
      const auto length = extent.at(2).to_number<std::uint64_t>();
      content.append(stored_piece(loading, extent.at(0).as_int64(), offset + length), offset,
                     length);
    }
  }
};

}  // namespace lazuli
