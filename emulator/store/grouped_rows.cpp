#include "emulator/store/grouped_rows.hpp"

#include "base/sized.hpp"
#include "emulator/store/schema.hpp"

namespace lazuli {
namespace {

/// Two fit in a page, and a change to one member rewrites no more pages than a row of its own
/// would.
constexpr std::size_t kLargestGroup = 2020;

void drop_erased_end(std::vector<std::string_view>& members) {
  while (!members.empty() && members.back().empty()) members.pop_back();
}

}  // namespace

void read_group(RecordKey key, RecordKey parent, std::string_view document,
                const Journal::Reader& reader) {
  for (; !document.empty(); ++key) {
    if (const std::string_view member = take_sized(document); !member.empty())
      reader(key, parent, member);
  }
}

GroupedRows::GroupedRows(sqlite::Database& database, sqlite::Statement& put,
                         sqlite::Statement& erase)
    : find_(database, ("SELECT key, parent, document FROM " + table_of(kGroupedKind) +
                       " WHERE key <= ? ORDER BY key DESC LIMIT 1")
                          .c_str()),
      put_(&put),
      erase_(&erase) {}

// A record that is new has a key above all others, and so does one whose key follows that.
std::size_t GroupedRows::write(std::span<const Change> changes) {
  const bool is_new = !load(changes.front().row);
  std::size_t taken = 0;
  for (const Change& change : changes) {
    if (!is_grouped(change)) break;
    const Row& row = change.row;
    const auto place = static_cast<std::size_t>(row.key - first_);
    if (place < members_.size()) {
      members_[place] = row.document;
    } else if (is_new && place == members_.size() && row.parent == parent_) {
      members_.emplace_back(row.document);
    } else {
      break;
    }
    ++taken;
  }
  save();
  return taken;
}

bool GroupedRows::load(const Row& row) {
  members_.clear();
  loaded_.clear();
  find_.bind_after(0, row.key);
  while (find_.next_row()) {
    first_ = find_.number(0);
    parent_ = find_.number(1);
    loaded_ = find_.text(2);
  }
  for (std::string_view rest = loaded_; !rest.empty();) members_.push_back(take_sized(rest));
  // After a restart the keys of those may be given out again.
  drop_erased_end(members_);
  if (!members_.empty() && row.key - first_ < std::ssize(members_)) return true;
  first_ = row.key;
  parent_ = row.parent;
  members_.clear();
  return false;
}

void GroupedRows::save() {
  drop_erased_end(members_);
  if (members_.empty()) erase_->run(first_);
  for (std::size_t start = 0, end = 0; start < members_.size(); start = end) {
    std::size_t size = 0;
    for (bool holds_any = false; end < members_.size(); ++end) {
      const std::string_view member = members_[end];
      if (holds_any && !member.empty() && size + sized_length(member) > kLargestGroup) break;
      holds_any = holds_any || !member.empty();
      size += sized_length(member);
    }
    document_.resize(size);
    char* room = document_.data();
    for (std::size_t place = start; place < end; ++place) room = put_sized(room, members_[place]);
    put_->run(first_ + static_cast<RecordKey>(start), parent_, sqlite::Bytes{document_});
  }
}

}  // namespace lazuli
