#pragma once

#include <unordered_map>

#include "emulator/core/transaction.hpp"

namespace lazuli {

/// Hands each stored record of one kind to `take`, in the order of their keys.
template <class Record>
void read_records(Journal& journal, Transaction& transaction, auto take) {
  Loading loading{.journal = journal, .budget = transaction.budget()};
  journal.read(name_of(RowOf<Record>::kKind),
               [&](RecordKey key, [[maybe_unused]] RecordKey parent, std::string_view document) {
                 Record record = from_document<Record>(document, loading);
                 record.key = key;
                 if constexpr (RowOf<Record>::kHasParent) record.*RowOf<Record>::kParent = parent;
                 transaction.note_key(key);
                 take(std::move(record));
               });
}

/// The queue, container or table that a record belongs to. Throws if it is not there.
template <class Parent>
Parent* parent_in(const std::unordered_map<RecordKey, Parent*>& by_key, RecordKey key) {
  const auto found = by_key.find(key);
  if (found == by_key.end())
    throw InputError("a record belongs to a queue, container or table that is not there");
  return found->second;
}

}  // namespace lazuli
