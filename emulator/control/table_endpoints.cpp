// The calls on tables and their entities. Every value is text beside its type, so that no reader of
// JSON rounds an Int64 or takes a date for a string.

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "base/crypto.hpp"
#include "emulator/control/storage.hpp"
#include "emulator/table/values.hpp"

namespace lazuli::control {
namespace {

namespace json = boost::json;

std::string_view type_name(EdmType type) { return cut(name_of(type), '.').second; }

struct ValueWriter {
  std::string operator()(const std::string& text) const { return text; }
  std::string operator()(DateTime time) const { return std::string(DateTimeText(time).view()); }
  std::string operator()(const Guid& guid) const { return std::string(guid.text()); }
  std::string operator()(const Binary& binary) const { return to_base64(binary.bytes); }
  std::string operator()(double number) const {
    if (std::isnan(number)) return "NaN";
    if (std::isinf(number)) return number > 0 ? "Infinity" : "-Infinity";
    return fmt::format("{}", number);
  }
  std::string operator()(std::integral auto number) const { return fmt::format("{}", number); }
};

/// Adds the length of the values that it gives to `bytes`.
json::object describe_entity(const Entity& entity, const Preview& preview, std::size_t& bytes) {
  constexpr std::size_t kOverhead = 100;
  json::array properties;
  for (const Property& property : entity.properties.list()) {
    const std::string whole = std::visit(ValueWriter{}, property.value);
    const std::string_view text = preview.of(whole);
    json::object out{
        {"name", property.name}, {"type", type_name(type_of(property.value))}, {"value", text}};
    if (text.size() < whole.size()) out["cut"] = true;
    properties.push_back(std::move(out));
    bytes += kOverhead + text.size() + (whole.size() / 16);
  }
  return {{"partition_key", entity.partition_key},
          {"row_key", entity.row_key},
          {"timestamp", DateTimeText(entity.timestamp).view()},
          {"etag", entity.etag()},
          {"properties", std::move(properties)}};
}

void answer_entity(const Call& call, const Entity& entity) {
  std::size_t bytes = 0;
  call.answer(describe_entity(entity, Preview(call.query), bytes));
}

Property read_property(const Node& node) {
  node.allow({"name", "type", "value"});
  const std::string& name = node.at("name").text();
  Words types;
  for (std::size_t type = 0; type < kEdmTypeNames.size(); ++type)
    types.push_back(type_name(static_cast<EdmType>(type)));
  const auto type = choose_value<EdmType>(node.text("type", "String"), types, "type");
  const std::string& text = node.at("value").text();
  auto value = parse_value(type, type == EdmType::string ? std::string_view(text) : trim(text));
  if (!value) throw InputError(fmt::format("{}: {} is no {}", name, cited(text), type_name(type)));
  return {.name = name, .value = *std::move(value)};
}

Task<> get_tables(Call& call) {
  const Storage storage(call);
  const Search search(call.query);
  QueryTables query{.marker = call.query.text("marker")};
  json::array tables;
  std::string next_marker;
  do {
    const Page<std::string> page = co_await storage.ask(query);
    for (const std::string& name : page.items) {
      if (!next_marker.empty() || !search.finds(name)) continue;
      if (tables.size() == kPageSize)
        next_marker = name;
      else
        tables.push_back(json::object{{"name", name}});
    }
    query.marker = page.next_marker;
    co_await storage.yield();
  } while (next_marker.empty() && !query.marker.empty());
  call.answer({{"tables", std::move(tables)}, {"next_marker", next_marker}});
}

Task<> create_table(Call& call) {
  call.body.allow({"name"});
  const Storage storage(call);
  const CreateTable create{.table = call.body.at("name").text()};
  co_await storage.ask(create);
  call.answer({{"name", create.table}, {"created", true}});
}

Task<> delete_table(Call& call) {
  const Storage storage(call);
  const DeleteTable remove{.table = call.query.at("name").text()};
  co_await storage.ask(remove);
  call.answer({{"removed", 1}});
}

// Azure's pages may be short or empty. These are full, so that the last one is known to be the
// last.
Task<> get_entities(Call& call) {
  const Storage storage(call);
  const Preview preview(call.query);
  std::size_t limit = kPageSize;
  call.query.read("limit", limit, count_parser<std::size_t>(1, kLargestTablePage));
  QueryEntities query{.table = call.query.at("table").text(),
                      .filter = call.query.text("filter"),
                      .top = std::min(static_cast<std::int64_t>(limit) + 1, kLargestTablePage)};
  if (const std::string marker = marker_in(call.query); !marker.empty()) {
    const auto [partition, row] = cut(marker, '/');  // No key holds a slash.
    query.next = KeyView(partition, row).copy();
  }
  json::array entities;
  std::string next_marker;
  std::size_t bytes = 0;
  do {
    const EntityPage page = co_await storage.ask(query);
    for (const EntityPtr& entity : page.entities) {
      if (entities.size() == limit || bytes > kPageBytes) {
        next_marker = to_base64(entity->partition_key + "/" + entity->row_key);
        break;
      }
      entities.push_back(describe_entity(*entity, preview, bytes));
    }
    query.next = page.next;
    co_await storage.yield();
  } while (next_marker.empty() && query.next);
  call.answer({{"entities", std::move(entities)}, {"next_marker", next_marker}});
}

template <class R>
R request_in(const Node& query) {
  return {.table = query.at("table").text(),
          .partition_key = query.at("partition_key").text(),
          .row_key = query.at("row_key").text()};
}

Task<> get_entity(Call& call) {
  const Storage storage(call);
  const auto get = request_in<GetEntity>(call.query);
  const EntityPtr entity = co_await storage.ask(get);
  answer_entity(call, *entity);
}

Task<> delete_entity(Call& call) {
  const Storage storage(call);
  const auto remove = request_in<DeleteEntity>(call.query);
  co_await storage.ask(remove);
  call.answer({{"removed", 1}});
}

Task<> save_entity(Call& call) {
  const Node& body = call.body;
  body.allow({"table", "partition_key", "row_key", "properties", "etag"});
  const Storage storage(call);
  InsertEntity insert{.table = body.at("table").text(),
                      .entity = {.partition_key = body.at("partition_key").text(),
                                 .row_key = body.at("row_key").text()}};
  for (const Node& property : body.items("properties"))
    insert.entity.properties.push_back(read_property(property));
  EntityPtr saved;
  if (const Node* etag = body.find("etag")) {
    const UpdateEntity update{
        .table = insert.table, .entity = std::move(insert.entity), .if_match = etag->text()};
    saved = co_await storage.ask(update);
  } else {
    saved = co_await storage.ask(insert);
  }
  answer_entity(call, *saved);
}

constexpr std::uint64_t kLargestEntity = std::uint64_t{4} << 20;

constexpr auto kTableEndpoints = std::to_array<Endpoint>({
    {"GET", "tables", "marker,search", get_tables},
    {"POST", "tables", "", create_table},
    {"DELETE", "tables", "name", delete_table},
    {"GET", "entities", "table,filter,limit,marker,preview", get_entities},
    {"POST", "entities", "", save_entity, kLargestEntity},
    {"GET", "entity", "table,partition_key,row_key", get_entity},
    {"DELETE", "entity", "table,partition_key,row_key", delete_entity},
});

}  // namespace

std::span<const Endpoint> table_endpoints() { return kTableEndpoints; }

}  // namespace lazuli::control
