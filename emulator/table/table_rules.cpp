// The calls on the service and on whole tables.

#include <unordered_map>
#include <utility>

#include "base/text/text.hpp"
#include "emulator/core/loading.hpp"
#include "emulator/core/tracked.hpp"
#include "emulator/table/limits.hpp"
#include "emulator/table/stored_entity.hpp"
#include "emulator/table/table.hpp"

namespace lazuli {

TableService::TableService(Transaction& transaction)
    : transaction_(transaction), charge_(transaction.budget()) {}

TableService::~TableService() = default;

void TableService::load(AccountState& state, Journal* unread) {
  properties_ = std::move(state.table_properties);
  std::unordered_map<RecordKey, Table*> by_key;
  for (TableRecord& record : state.tables) {
    auto& table = tables_[to_lower(record.name)] = std::make_unique<Table>(transaction_);
    by_key[record.key] = table.get();
    charge_.add(footprint_of_resource({}));
    table->record = std::move(record);
  }
  const auto restore = [&](EntityRecord record) {
    transaction_.note_issued(Series::entity_stamp,
                             record.entity->timestamp.time_since_epoch().count());
    Table* table = parent_in(by_key, record.table);
    table->restore(std::move(record));
  };
  for (const EntityRecord& record : state.entities) {
    restore({.key = record.key,
             .table = record.table,
             .entity = std::make_shared<StoredEntity>(*record.entity)});
  }
  if (unread != nullptr) read_records<EntityRecord>(*unread, transaction_, restore);
}

void TableService::copy_into(AccountState& state, Time /*now*/) const {
  state.table_properties = properties_;
  for (const auto& [name, table] : tables_) {
    state.tables.push_back(table->record);
    table->entities().for_each(
        [&](const EntityRecord& record) { state.entities.push_back(record); });
  }
}

// A copy shares its entities, but keeps them alive once the tables have let them go.
std::int64_t TableService::footprint() const {
  std::int64_t bytes = charge_.bytes();
  for (const auto& [name, table] : tables_) bytes += table->footprint();
  return bytes;
}

const std::vector<AccessPolicy>* TableService::policies_of(const std::string& table) const {
  const Result<Table*> found = open(table);
  return found ? &(*found)->record.policies : nullptr;
}

Result<TableService::Table*> TableService::open(std::string_view name,
                                                const ErrorKind& absent) const {
  const auto found = tables_.find(to_lower(name));
  if (found != tables_.end()) return found->second.get();
  const Result<> valid = check_table_name(name);
  return valid ? Error(absent) : valid.error();
}

ResultOf<GetTableServiceProperties> TableService::apply(
    const GetTableServiceProperties& /*request*/, Moment /*at*/) const {
  return properties_;
}

Result<> TableService::apply(const SetTableServiceProperties& request, Moment /*at*/) {
  auto next = request.change.applied_to(properties_);
  if (!next) return next.error();
  tracked::assign(transaction_, Setting::table_properties, properties_, *std::move(next));
  return Done{};
}

ResultOf<GetTableServiceStats> TableService::apply(const GetTableServiceStats& /*request*/,
                                                   Moment at) {
  return GetTableServiceStats::Reply{.last_sync = at.now};
}

ResultOf<TablePreflight> TableService::apply(const TablePreflight& request, Moment /*at*/) const {
  const CorsRule* rule =
      matching_rule(properties_.cors, request.origin, request.method, request.headers);
  if (rule == nullptr) return errors::kCorsPreflightFailure;
  return *rule;
}

ResultOf<GetTable> TableService::apply(const GetTable& request, Moment /*at*/) const {
  const Result<Table*> table = open(request.table, errors::kResourceNotFound);
  if (!table) return table.error();
  return (*table)->record.name;
}

ResultOf<CreateTable> TableService::apply(const CreateTable& request, Moment /*at*/) {
  if (const Result<> valid = check_table_name(request.table); !valid) return valid.error();
  const std::string key = to_lower(request.table);
  if (tables_.contains(key)) return errors::kTableAlreadyExists;
  const auto& table =
      tracked::emplace(transaction_, tables_, key, std::make_unique<Table>(transaction_));
  transaction_.charge(charge_, footprint_of_resource({}));
  tracked::assign(transaction_, table->record,
                  {.key = transaction_.next_key(), .name = request.table});
  return request.table;
}

Result<> TableService::apply(const DeleteTable& request, Moment /*at*/) {
  const Result<Table*> found = open(request.table, errors::kResourceNotFound);
  if (!found) return found.error();
  Table& table = **found;
  table.release();
  transaction_.erase(RecordKind::table, table.record.key);
  transaction_.charge(charge_, -footprint_of_resource({}));
  tracked::erase(transaction_, tables_, to_lower(request.table), table.entities().size());
  return Done{};
}

ResultOf<GetTableAcl> TableService::apply(const GetTableAcl& request, Moment /*at*/) const {
  const Result<Table*> table = open(request.table);
  if (!table) return table.error();
  return (*table)->record.policies;
}

Result<> TableService::apply(const SetTableAcl& request, Moment /*at*/) {
  if (Result<> valid = check_policies(request.policies, "raud"); !valid) return valid;
  const Result<Table*> table = open(request.table);
  if (!table) return table.error();
  TableRecord next = (*table)->record;
  next.policies = request.policies;
  tracked::assign(transaction_, (*table)->record, std::move(next));
  return Done{};
}

}  // namespace lazuli
