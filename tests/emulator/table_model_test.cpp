// Random Table calls, made on a stored account and on a plain map, must give the same answers.

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <memory>
#include <set>

#include "lazuli/table_requests.hpp"
#include "tests/emulator/support.hpp"

namespace lazuli {
namespace {

struct ModelEntity {
  std::map<std::string, int> numbers;
  std::string etag;
  bool operator==(const ModelEntity&) const = default;
};

using Key = std::pair<std::string, std::string>;
using ModelTable = std::map<Key, ModelEntity>;

/// A filter's text, and what it means.
struct Condition {
  std::string text;
  std::function<bool(const ModelTable::value_type&)> holds;
};

template <class T>
bool compare(const T& left, std::string_view comparator, const T& right) {
  if (left < right) return comparator == "lt" || comparator == "le" || comparator == "ne";
  if (right < left) return comparator == "gt" || comparator == "ge" || comparator == "ne";
  return comparator == "eq" || comparator == "le" || comparator == "ge";
}

/// The outcome that a change should have. If that is `ok`, it is made in `model`, but for its ETag.
std::string apply_to(ModelTable& model, const EntityChange& change) {
  using enum Operation;
  const Key key{change.entity.partition_key, change.entity.row_key};
  const Operation operation = change.operation;
  if (operation == insert_entity && model.contains(key)) return "409 EntityAlreadyExists";
  if (operation == update_entity || operation == merge_entity || operation == delete_entity) {
    if (!model.contains(key)) return "404 ResourceNotFound";
    if (change.if_match != "*" && change.if_match != model[key].etag)
      return "412 UpdateConditionNotSatisfied";
  }
  if (operation != merge_entity && operation != insert_or_merge_entity) model.erase(key);
  if (operation == delete_entity) return "ok";
  ModelEntity& stored = model[key];
  for (const auto& [name, value] : change.entity.properties.list())
    stored.numbers[name] = std::get<int>(value);
  return "ok";
}

class TableModel {
 public:
  explicit TableModel(std::uint64_t seed) : random_(seed) {
    reopen();
    emulator_->freeze();
    emulator_->call(CreateTable{.table = kTable}).require();
    snapshot_ = emulator_->account().snapshot();
  }

  void step() {
    const std::size_t choice = below(100);
    if (choice < 55) {
      write();
    } else if (choice < 94) {
      query();
    } else if (choice < 96) {
      reopen();
    } else if (choice < 98) {
      snapshot_ = emulator_->account().snapshot();
      model_then_ = model_;
    } else if (choice < 99) {
      emulator_->account().restore(snapshot_);
      model_ = model_then_;
    } else {
      emulator_->call(DeleteTable{.table = kTable}).require();
      emulator_->call(CreateTable{.table = kTable}).require();
      model_.clear();
    }
  }

 private:
  static constexpr const char* kTable = "model";

  std::size_t below(std::size_t count) { return random_.next() % count; }
  std::string any_key() { return std::array{"", "a", "aa", "ab", "b", "c"}.at(below(6)); }
  std::string any_name() { return std::array{"x", "y"}.at(below(2)); }

  void reopen() {
    emulator_.reset();
    emulator_ = std::make_unique<Emulator>(EmulatorOptions{.location = folder_.path});
  }

  EntityChange any_change(const std::string& partition) {
    EntityChange change{.operation = static_cast<Operation>(
                            static_cast<std::size_t>(Operation::insert_entity) + below(6)),
                        .entity = {.partition_key = partition, .row_key = any_key()}};
    const std::string name = any_name();
    change.entity.properties.push_back({name, static_cast<int>(below(4))});
    const auto current = model_.find({partition, change.entity.row_key});
    if (current != model_.end() && below(2) == 0) change.if_match = current->second.etag;
    if (!etags_.empty() && below(8) == 0) change.if_match = *etags_.rbegin();
    return change;
  }

  void write() {
    EntityGroupTransaction transaction{.table = kTable};
    const std::string partition = any_key();
    std::set<std::string> rows;
    for (std::size_t count = 1 + below(4); count > 0; --count) {
      const EntityChange change = any_change(partition);
      if (rows.insert(change.entity.row_key).second) transaction.changes.push_back(change);
    }
    ModelTable next = model_;
    std::string expected = "ok";
    for (const EntityChange& change : transaction.changes) {
      if (expected == "ok") expected = apply_to(next, change);
    }
    const auto written = emulator_->call(transaction);
    ASSERT_EQ(outcome(written), expected);
    if (!written) return;
    model_ = next;
    for (const EntityPtr& entity : *written) {
      if (entity == nullptr) continue;
      ASSERT_TRUE(etags_.insert(entity->etag()).second);
      model_.at({partition, entity->row_key}).etag = entity->etag();
    }
  }

  Condition any_comparison() {
    const std::string comparator = std::array{"eq", "ne", "lt", "le", "gt", "ge"}.at(below(6));
    if (below(4) == 0) {
      const std::string name = any_name();
      const int number = static_cast<int>(below(4));
      return {name + " " + comparator + " " + std::to_string(number), [=](const auto& entry) {
                const auto& numbers = entry.second.numbers;
                return numbers.contains(name) && compare(numbers.at(name), comparator, number);
              }};
    }
    const std::string key = any_key();
    if (below(2) == 0) {
      return {"PartitionKey " + comparator + " '" + key + "'",
              [=](const auto& entry) { return compare(entry.first.first, comparator, key); }};
    }
    return {"'" + key + "' " + comparator + " RowKey",
            [=](const auto& entry) { return compare(key, comparator, entry.first.second); }};
  }

  Condition any_condition(int depth) {
    const std::size_t shape = depth == 0 ? 0 : below(6);
    if (shape == 0) return any_comparison();
    const Condition left = any_condition(depth - 1);
    if (shape == 1)
      return {"not (" + left.text + ")", [=](const auto& entry) { return !left.holds(entry); }};
    const Condition right = any_condition(depth - 1);
    const bool both = shape < 4;
    return {"(" + left.text + (both ? ") and (" : ") or (") + right.text + ")",
            [=](const auto& entry) {
              return both ? left.holds(entry) && right.holds(entry)
                          : left.holds(entry) || right.holds(entry);
            }};
  }

  void query() {
    const Condition condition = any_condition(static_cast<int>(below(7)));
    std::vector<std::pair<Key, ModelEntity>> expected;
    std::ranges::copy_if(model_, std::back_inserter(expected), condition.holds);
    emulator_->account().set_habits({.short_pages = below(4) == 0});
    QueryEntities request{
        .table = kTable, .filter = condition.text, .top = 1 + static_cast<int>(below(9))};
    std::vector<std::pair<Key, ModelEntity>> found;
    for (bool more = true; more; more = request.next.has_value()) {
      const EntityPage page = *emulator_->call(request);
      for (const EntityPtr& entity : page.entities) {
        ModelEntity seen{.numbers = {}, .etag = entity->etag()};
        for (const auto& [name, value] : entity->properties.list())
          seen.numbers[name] = std::get<int>(value);
        found.emplace_back(Key{entity->partition_key, entity->row_key}, seen);
      }
      request.next = page.next;
    }
    ASSERT_EQ(found, expected) << condition.text;
  }

  Random random_;
  TemporaryFolder folder_;
  std::unique_ptr<Emulator> emulator_;
  ModelTable model_;
  AccountState snapshot_;
  ModelTable model_then_;
  std::set<std::string> etags_;
};

TEST(TableModel, AgreesThroughTransactionsRestartsAndRestores) {
  for (std::uint64_t seed = 1; seed <= model_seeds(8); ++seed) {
    TableModel model(seed);
    for (int step = 0; step < 1000; ++step) {
      model.step();
      ASSERT_FALSE(HasFailure()) << "seed " << seed << ", step " << step;
    }
  }
}

}  // namespace
}  // namespace lazuli
