#include "emulator/account/stored_state.hpp"

#include "emulator/blob/format_1.hpp"
#include "emulator/blob/layout.hpp"
#include "emulator/core/loading.hpp"
#include "lazuli/errors.hpp"

namespace lazuli {
namespace {

// These two lists say what a state is stored as.

template <class State, class Visit>
void for_each_setting(State& state, Visit visit) {
  visit(Setting::clock, state.clock);
  visit(Setting::queue_properties, state.queue_properties);
  visit(Setting::blob_properties, state.blob_properties);
  visit(Setting::table_properties, state.table_properties);
}

/// Parents come before their children. A store gives all blobs back in `blobs`.
template <class Visit>
void for_each_list(Visit visit) {
  visit(&AccountState::queues);
  visit(&AccountState::messages);
  visit(&AccountState::containers);
  visit(&AccountState::blobs);
  visit(&AccountState::staged_blocks);
  visit(&AccountState::tables);
  visit(&AccountState::entities);
}

// An old store is rewritten before its records are loaded, and must not be if one has no place.
void require_parents(const AccountState& state) {
  std::unordered_map<RecordKey, const void*> parents;
  for_each_list([&]<class Record>(std::vector<Record> AccountState::* list) {
    if (!RowOf<Record>::kHasParent) parents.clear();
    for (const Record& record : state.*list) {
      if constexpr (RowOf<Record>::kHasParent) {
        parent_in(parents, record.*RowOf<Record>::kParent);
      } else {
        parents[record.key] = &record;
      }
    }
  });
}

AccountState read_state(Journal& journal, Transaction& transaction) {
  AccountState state;
  Loading loading{.journal = journal, .budget = transaction.budget()};
  journal.read(name_of(RecordKind::setting),
               [&](RecordKey key, RecordKey, std::string_view document) {
                 for_each_setting(state, [&]<class Record>(Setting setting, Record& record) {
                   if (key == static_cast<RecordKey>(setting))
                     record = from_document<Record>(document, loading);
                 });
               });
  journal.read(name_of(RecordKind::issued),
               [&](RecordKey key, RecordKey, std::string_view document) {
                 transaction.note_issued(static_cast<Series>(key),
                                         from_document<std::int64_t>(document, loading));
               });
  transaction.note_key(journal.last_erased_key());
  for_each_list([&]<class Record>(std::vector<Record> AccountState::* list) {
    if (kReadByItsService<Record> && !journal.is_outdated()) return;
    read_records<Record>(journal, transaction,
                         [&](Record record) { (state.*list).push_back(std::move(record)); });
  });
  if (journal.is_outdated()) require_parents(state);
  if (journal.format() == 1) read_layouts_of_format_1(loading, state.blobs);
  return state;
}

/// Gives the rows to `write` some at a time, so that they are never all in memory.
AccountState keep_state(AccountState state, Transaction& transaction,
                        const Journal::Writer& write) {
  const auto flush = [&] {
    write(transaction.changes());
    transaction.accept();
  };
  std::ranges::move(state.past_blobs, std::back_inserter(state.blobs));
  state.past_blobs.clear();
  LayoutKeeper layouts(transaction);
  for_each_list([&](auto list) {
    for (auto& record : state.*list) {
      if constexpr (requires { record.layout; }) record.layout = layouts.keep(record.layout);
      if constexpr (requires { record.content.size(); })
        record.content = transaction.keep(record.content);
      transaction.note_key(record.key);
      transaction.put(record);
      if (transaction.changes().size() >= 64) flush();
    }
  });
  for_each_setting(state,
                   [&](Setting setting, const auto& record) { transaction.put(setting, record); });
  transaction.put_series();
  flush();
  return state;
}

}  // namespace

void open_state(Journal& journal, Transaction& transaction, const Loader& load) {
  AccountState state;
  try {
    state = read_state(journal, transaction);
    if (journal.is_outdated()) {
      journal.start();
      state = store_state(state, &journal, transaction);
      load(state, nullptr);
    } else {
      load(state, &journal);
      journal.start();
    }
  } catch (const std::exception& cause) {
    journal.stop_reclaiming();
    throw journal.unusable(cause.what());
  }
}

AccountState store_state(const AccountState& state, Journal* journal, Transaction& transaction) {
  if (journal == nullptr) return keep_state(state, transaction, [](std::span<const Change>) {});
  AccountState kept;
  const Result<> stored = journal->replace([&](const Journal::Writer& write) {
    transaction.roll_back();
    kept = keep_state(state, transaction, write);
  });
  transaction.roll_back();
  stored.require();
  return kept;
}

}  // namespace lazuli
