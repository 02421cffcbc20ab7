// Entities that share a row of the store must come back one by one, whatever was done to the
// others.

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <span>

#include "lazuli/table_requests.hpp"
#include "tests/emulator/support.hpp"

namespace lazuli {
namespace {

class EntityWalk {
 public:
  explicit EntityWalk(std::uint64_t seed) : random_(seed) {
    reopen();
    for (const char* table : kTables) emulator_->call(CreateTable{.table = table}).require();
    snapshot_ = emulator_->account().snapshot();
  }

  void step() {
    const char* table = kTables.at(below(kTables.size()));
    const std::size_t choice = below(100);
    if (choice < 30) {
      insert(table, 1 + below(below(2) == 0 ? 3 : 100));
    } else if (choice < 80) {
      change_neighbours(table);
    } else if (choice < 94) {
      reopen();
      ASSERT_EQ(stored(), model_);
    } else if (choice < 96) {
      snapshot_ = emulator_->account().snapshot();
      model_then_ = model_;
    } else if (choice < 98) {
      emulator_->account().restore(snapshot_);
      model_ = model_then_;
    } else {
      emulator_->call(DeleteTable{.table = table}).require();
      emulator_->call(CreateTable{.table = table}).require();
      model_.erase(table);
    }
  }

 private:
  /// The text of each entity, by its table and its row key.
  using Model = std::map<std::string, std::map<std::string, std::string>>;
  static constexpr std::array kTables{"left", "right"};

  std::size_t below(std::size_t count) { return random_.next() % count; }

  void reopen() {
    emulator_.reset();
    emulator_ = std::make_unique<Emulator>(EmulatorOptions{.location = folder_.path});
  }

  EntityChange write(Operation operation, const char* table, const std::string& row) {
    // From dozens in a row to one that is larger than a whole group.
    const std::string text(below(below(8) == 0 ? 3000 : 60), static_cast<char>('a' + below(26)));
    model_[table][row] = text;
    return {.operation = operation, .entity = {.row_key = row, .properties = {{"text", text}}}};
  }

  void insert(const char* table, std::size_t count) {
    EntityGroupTransaction transaction{.table = table};
    for (; count > 0; --count)
      transaction.changes.push_back(
          write(Operation::insert_entity, table, std::to_string(next_row_++)));
    emulator_->call(transaction).require();
  }

  /// Often the newest, whose keys in the store may be given out again.
  void change_neighbours(const char* table) {
    if (!model_.contains(table)) return;
    std::vector<std::string> rows;
    for (const auto& [row, text] : model_.at(table)) rows.push_back(row);
    const std::size_t count = 1 + below(std::min<std::size_t>(rows.size(), 60));
    const std::size_t first = rows.size() - count - (below(2) * below(rows.size() - count + 1));
    const std::size_t updates_in_four = below(5);
    EntityGroupTransaction transaction{.table = table};
    for (const std::string& row : std::span(rows).subspan(first, count)) {
      if (below(4) < updates_in_four) {
        transaction.changes.push_back(write(Operation::update_entity, table, row));
      } else {
        transaction.changes.push_back(
            {.operation = Operation::delete_entity, .entity = {.row_key = row}});
        model_.at(table).erase(row);
      }
    }
    if (below(2) == 0) std::ranges::reverse(transaction.changes);
    if (below(2) == 0)
      transaction.changes.push_back(
          write(Operation::insert_entity, table, std::to_string(next_row_++)));
    if (model_.at(table).empty()) model_.erase(table);
    emulator_->call(transaction).require();
  }

  Model stored() {
    Model found;
    for (const char* table : kTables) {
      QueryEntities request{.table = table};
      for (bool more = true; more; more = request.next.has_value()) {
        const EntityPage page = *emulator_->call(request);
        for (const EntityPtr& entity : page.entities)
          found[table][entity->row_key] = entity->get<std::string>("text");
        request.next = page.next;
      }
    }
    return found;
  }

  Random random_;
  TemporaryFolder folder_;
  std::unique_ptr<Emulator> emulator_;
  int next_row_ = 100'000;
  Model model_;
  AccountState snapshot_;
  Model model_then_;
};

TEST(GroupedRows, EntitiesComeBackAfterChangesToTheirNeighbours) {
  for (std::uint64_t seed = 1; seed <= model_seeds(8); ++seed) {
    EntityWalk walk(seed);
    for (int step = 0; step < 300; ++step) {
      walk.step();
      ASSERT_FALSE(HasFailure()) << "seed " << seed << ", step " << step;
    }
  }
}

}  // namespace
}  // namespace lazuli
