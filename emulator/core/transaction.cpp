#include "emulator/core/transaction.hpp"

#include "base/background.hpp"
#include "base/invariant.hpp"

namespace lazuli {
namespace {

PiecePtr copy_through(PieceWriter& writer, const Content& content) {
  content.for_each_part([&](std::string_view part) { writer.write(part); });
  return writer.finish();
}

/// The piece that is all of `content`, if that is in memory and nobody keeps it; else null.
PiecePtr loose_piece_of(const Content& content) {
  if (content.extents().size() != 1) return nullptr;
  const PiecePtr& piece = content.extents().front().piece;
  return piece->home().keeper == nullptr && piece->in_memory().size() == content.size() ? piece
                                                                                        : nullptr;
}

}  // namespace

void Transaction::put_row(RecordKind kind, RecordKey key, std::string document) {
  changes_.push_back({.action = Change::Action::put,
                      .row = {.kind = kind, .key = key, .document = std::move(document)}});
}

void Transaction::erase_children(RecordKind kind, RecordKey parent) {
  if (journal_ == nullptr) return;
  changes_.push_back({.action = Change::Action::erase_children,
                      .row = {.kind = kind, .key = last_key_, .parent = parent}});
}

bool Transaction::keeps(const Piece& piece) const {
  if (journal_ != nullptr) return journal_->keeps(piece);
  return budget_ == nullptr || piece.home().keeper == budget_.get();
}

Content Transaction::keep(const Content& content) {
  const auto& extents = content.extents();
  if (extents.empty() || (extents.size() == 1 && keeps(*extents.front().piece))) return content;
  PiecePtr loose = loose_piece_of(content);
  if (journal_ == nullptr) {
    if (budget_ == nullptr) return content.bytes();
    if (loose == nullptr)
      return Content(copy_through(*counted_writer(budget_, content.size()), content));
    const PiecePtr counted = counted_piece(budget_, std::move(loose));
    return Content(counted);
  }
  if (content.size() > kLargestCommittedPiece)
    return Content(copy_through(*journal_->open_writer(), content));
  if (loose == nullptr) loose = piece_in_memory(content.bytes());
  const PiecePtr kept = journal_->name_piece(loose);
  changes_.push_back({.action = Change::Action::put_piece,
                      .row = {.key = kept->home().id},
                      .piece = std::move(loose)});
  // Let go any sooner, it could be reclaimed before it is stored, and so stay.
  on_rollback([kept] {});
  return Content(kept);
}

std::int64_t Transaction::next_in(Series series, std::int64_t wanted, std::int64_t stride) {
  Issued& issued = issued_.at(static_cast<std::size_t>(series));
  issued.last = std::max(issued.last + 1, wanted);
  if (journal_ != nullptr && issued.last > issued.reserved) {
    on_rollback([&issued, before = issued.reserved] { issued.reserved = before; });
    issued.reserved = issued.last + stride;
    put_row(RecordKind::issued, static_cast<RecordKey>(series), to_document(issued.reserved));
  }
  return issued.last;
}

void Transaction::note_issued(Series series, std::int64_t number) {
  Issued& issued = issued_.at(static_cast<std::size_t>(series));
  issued.last = std::max(issued.last, number);
}

void Transaction::put_series() {
  if (journal_ == nullptr) return;
  for (std::size_t series = 0; series < issued_.size(); ++series) {
    const Issued& issued = issued_.at(series);
    put_row(RecordKind::issued, static_cast<RecordKey>(series),
            to_document(std::max(issued.last, issued.reserved)));
  }
}

void Transaction::roll_back_to(const Savepoint& point) {
  invariant(point.changes <= changes_.size(), "a savepoint is of the open transaction");
  while (last_undo_ != point.last_undo) {
    invariant(last_undo_ != nullptr, "a savepoint is of the open transaction");
    Undo* undo = std::exchange(last_undo_, last_undo_->earlier);
    undo->run();
    std::destroy_at(undo);
  }
  changes_.resize(point.changes);
  growth_ = point.growth;
  if (last_undo_ == nullptr) arena_.release();
}

void Transaction::forget() {
  while (last_undo_ != nullptr) std::destroy_at(std::exchange(last_undo_, last_undo_->earlier));
  arena_.release();
  changes_.clear();
  if (changes_.capacity() > 4 * kFewRecords) changes_.shrink_to_fit();
}

Removed::~Removed() {
  if (value_ != nullptr && records_ > kFewRecords) dispose_later(std::move(value_));
}

}  // namespace lazuli
