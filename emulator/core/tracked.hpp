#pragma once

#include <memory>
#include <utility>

#include "emulator/core/journal.hpp"

// Changes to memory that are journalled, and taken back if the commit fails. `journal` may be null.
// Rollbacks run newest first and put map nodes back whole, so the addresses they hold stay good.
namespace lazuli::tracked {

template <class Record>
void assign(Journal* journal, Record& slot, Record next) {
  std::swap(slot, next);
  if (journal == nullptr) return;
  journal->put(slot);
  journal->on_rollback([&slot, before = std::move(next)]() mutable { slot = std::move(before); });
}

/// Adds an entry, for the caller to fill and journal, unless `name` has one.
template <class Map, class... Arguments>
typename Map::mapped_type& emplace(Journal* journal, Map& map, const typename Map::key_type& name,
                                   Arguments&&... arguments) {
  const auto [entry, added] = map.try_emplace(name, std::forward<Arguments>(arguments)...);
  if (added && journal != nullptr) journal->on_rollback([&map, name] { map.erase(name); });
  return entry->second;
}

/// Adds to an index, which is not journalled.
template <class Set>
void insert(Journal* journal, Set& set, const typename Set::key_type& entry) {
  if (set.insert(entry).second && journal != nullptr) {
    journal->on_rollback([&set, entry] { set.erase(entry); });
  }
}

/// Moves an entry to another map and name, and leaves its value where it is in memory.
template <class Map>
void transfer(Journal* journal, Map& from, const typename Map::key_type& name, Map& to,
              const typename Map::key_type& new_name) {
  if (journal != nullptr) {
    journal->on_rollback(
        [&from, name, &to, new_name] { transfer(nullptr, to, new_name, from, name); });
  }
  auto node = from.extract(name);
  node.key() = new_name;
  to.insert(std::move(node));
}

/// Removes an entry whose records the caller has erased from the journal.
template <class Map>
void erase(Journal* journal, Map& map, const typename Map::key_type& name) {
  auto node = map.extract(name);
  if (journal == nullptr) return;
  journal->on_rollback([&map, kept = std::make_shared<typename Map::node_type>(std::move(node))] {
    map.insert(std::move(*kept));
  });
}

}  // namespace lazuli::tracked
