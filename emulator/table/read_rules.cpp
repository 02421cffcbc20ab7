// The calls that read entities and list tables.

#include <algorithm>
#include <utility>

#include "base/text/text.hpp"
#include "emulator/table/filter.hpp"
#include "emulator/table/key_space.hpp"
#include "emulator/table/limits.hpp"
#include "emulator/table/table.hpp"

namespace lazuli {
namespace {

// Azure ends a page after five seconds' work. These end it by count, so that a run repeats, and
// soon enough that a scan holds up no other call.
constexpr std::size_t kMostRead = 100'000;
constexpr std::size_t kMostComparisons = 4 * kMostRead;
constexpr std::size_t kMostPageBytes = std::size_t{16} << 20;

Result<Filter> check_query(std::string_view filter, std::int64_t top) {
  if (top < 0 || top > kLargestTablePage)
    return Error(errors::kInvalidInput).with("Reason", "$top is at most 1000.");
  return Filter::parse(filter);
}

/// How many of its items a page that ends early keeps. The first keeps none, and the others enough
/// for a client that goes on to reach the end soon.
std::size_t kept_early(std::size_t items, bool is_first) { return is_first ? 0 : (items + 1) / 2; }

/// Gathers one page of a query.
class Scan {
 public:
  Scan(const EntityIndex& index, const Filter& filter)
      : index_(&index), filter_(&filter), keys_(filter) {}

  EntityPage run(KeyView first, const QueryEntities& query) {
    EntityPage page;
    std::size_t reads_left = std::min(kMostRead, kMostComparisons / filter_->comparisons());
    std::size_t bytes = 0;
    for (auto place = seek(first); index_->at(place) != nullptr; place = next_after(place)) {
      const EntityPtr& entity = index_->at(place)->entity;
      if (ends_before(query.range, *entity)) break;
      const bool matches = filter_->matches(*entity);
      const bool is_full = std::ssize(page.entities) == query.top || bytes > kMostPageBytes;
      if ((matches && is_full) || reads_left-- == 0) {
        page.next = KeyView(*entity).copy();
        break;
      }
      if (!matches) continue;
      page.entities.push_back(entity);
      bytes += payload_of(*entity);
    }
    return page;
  }

 private:
  using Place = EntityIndex::Place;

  [[nodiscard]] Place seek(KeyView key) const {
    const std::optional<EntityKey> first = keys_.first_from(key);
    return first ? index_->place_of(*first) : index_->end();
  }

  /// Leaps from an entity that is outside the filter's keys to where those go on.
  [[nodiscard]] Place next_after(Place place) const {
    place = index_->step_from(place);
    const EntityRecord* next = index_->at(place);
    return next == nullptr || keys_.contains(*next->entity) ? place : seek(*next->entity);
  }

  const EntityIndex* index_;
  const Filter* filter_;
  KeySpace keys_;
};

}  // namespace

ResultOf<GetEntity> TableService::apply(const GetEntity& request, Moment /*at*/) const {
  const Result<Filter> filter = Filter::parse(request.filter);
  if (!filter) return filter.error();
  const Result<Table*> table = open(request.table);
  if (!table) return table.error();
  const EntityIndex& entities = (*table)->entities();
  const KeyView key(request.partition_key, request.row_key);
  const EntityRecord* found = entities.find_at(entities.place_of(key), key);
  if (found == nullptr || !filter->matches(*found->entity)) return errors::kResourceNotFound;
  return found->entity;
}

ResultOf<QueryEntities> TableService::apply(const QueryEntities& request, Moment /*at*/,
                                            PageEnd end) const {
  const Result<Filter> filter = check_query(request.filter, request.top);
  if (!filter) return filter.error();
  const Result<Table*> table = open(request.table);
  if (!table) return table.error();
  if (request.top == 0) return EntityPage{};
  KeyView first = request.range.first;
  if (request.next) first = std::max(first, KeyView(*request.next));
  EntityPage page = Scan((*table)->entities(), *filter).run(first, request);
  const std::size_t kept = kept_early(page.entities.size(), !request.next);
  if (end == PageEnd::early && kept < page.entities.size()) {
    page.next = KeyView(*page.entities[kept]).copy();
    page.entities.resize(kept);
  }
  return page;
}

ResultOf<QueryTables> TableService::apply(const QueryTables& request, Moment /*at*/,
                                          PageEnd end) const {
  const Result<Filter> filter = check_query(request.filter, request.top);
  if (!filter) return filter.error();
  Page<std::string> page;
  if (request.top == 0) return page;
  for (auto next = tables_.lower_bound(to_lower(request.marker)); next != tables_.end(); ++next) {
    const std::string& name = next->second->record.name;
    if (!filter->matches({.properties = {{.name = "TableName", .value = name}}})) continue;
    if (std::ssize(page.items) == request.top) {
      page.next_marker = name;
      break;
    }
    page.items.push_back(name);
  }
  const std::size_t kept = kept_early(page.items.size(), request.marker.empty());
  if (end == PageEnd::early && kept < page.items.size()) {
    page.next_marker = page.items[kept];
    page.items.resize(kept);
  }
  return page;
}

}  // namespace lazuli
