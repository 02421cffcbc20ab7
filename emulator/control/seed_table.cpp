#include <array>
#include <cstdint>
#include <string>
#include <utility>

#include "base/text/text.hpp"
#include "emulator/account/gate.hpp"
#include "emulator/control/seed.hpp"
#include "emulator/table/entity_json.hpp"

namespace lazuli {
namespace {

EdmType implied_type(const Node& value) {
  constexpr std::array kBySpelling{EdmType::string, EdmType::boolean, EdmType::int32, EdmType::real,
                                   EdmType::date_time};
  if (value.key == kPartitionKey || value.key == kRowKey) return EdmType::string;
  const EdmType type = kBySpelling.at(static_cast<std::size_t>(value.spelling));
  return type == EdmType::int32 && !parse_number<std::int32_t>(value.text()) ? EdmType::int64
                                                                             : type;
}

/// By way of Azure's JSON, in which the first annotation of a property is the one that counts.
Entity read_entity(const Node& node) {
  if (node.kind != Node::Kind::table)
    node.fail(R"(write it as { PartitionKey = "a", RowKey = "b" })");
  std::string json = "{";
  for (const Node& value : node.children) append_member(json, value.key, value.text());
  for (const Node& value : node.children) {
    append_member(json, value.key + "@odata.type", name_of(implied_type(value)));
  }
  close_json(json, '}');
  Result<ParsedEntity> parsed = parse_entity(json);
  if (!parsed) node.fail(parsed.error().message);
  if (!parsed->has_keys) node.fail("an entity needs a PartitionKey and a RowKey");
  return std::move(parsed->entity);
}

}  // namespace

void seed_table(Account& account, const std::string& name, const Node& settings) {
  if (account.call(GetTable{.table = name}, kUncounted)) return;
  Gate& gate = *gate_of(account);
  // One commit for all, so that a crash cannot leave the table without its entities.
  const auto created = gate.stage(CreateTable{.table = name}, kUncounted);
  if (!created.result) settings.fail(created.result.error().describe());
  for (const Node& entity : settings.items("entities")) {
    const auto inserted =
        gate.stage(InsertEntity{.table = name, .entity = read_entity(entity)}, kUncounted).result;
    if (!inserted) entity.fail(inserted.error().describe());
  }
  if (created.commit == nullptr) return;
  if (const Result<> stored = gate.settle(created.commit).stored; !stored)
    settings.fail(stored.error().describe());
}

}  // namespace lazuli
