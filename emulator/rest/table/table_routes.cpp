// The routes of the Table service itself and of whole tables.

#include <array>

#include "emulator/rest/codecs/service.hpp"
#include "emulator/rest/codecs/settings.hpp"
#include "emulator/rest/table/change_set.hpp"
#include "emulator/rest/table/odata.hpp"

namespace lazuli::rest {
namespace {

std::string link_to(const std::string& table) { return "Tables('" + table + "')"; }

/// Ends the object too.
void append_table(Call& call, const std::string& table) {
  std::string& out = call.response.body;
  if (level_of(call) == MetadataLevel::full) {
    append_member(out, "odata.type", std::string(call.account_name) + ".Tables");
    append_member(out, "odata.id", endpoint_of(call) + link_to(table));
    append_member(out, "odata.editLink", link_to(table));
  }
  append_member(out, "TableName", table);
  close_json(out, '}');
}

void write_table(Call& call, const std::string& table) {
  start_json(call, "Tables/@Element");
  append_table(call, table);
}

QueryTables parse_query_tables(Call& call) {
  require_json(call, true);
  check_query_options(call);
  return {.filter = std::string(call.url.get("$filter")),
          .top = read_top(call),
          .marker = read_continuation(call, "NextTableName").value_or("")};
}

void write_tables(Call& call, const Page<std::string>& page) {
  if (!page.next_marker.empty()) write_continuation(call, "NextTableName", page.next_marker);
  start_json(call, "Tables");
  std::string& out = call.response.body += R"("value":[)";
  for (const std::string& table : page.items) {
    out += '{';
    append_table(call, table);
    out += ',';
  }
  close_json(out, ']');
  out += '}';
}

template <class R>
R parse_table(Call& call) {
  if constexpr (!std::same_as<R, GetTableAcl>) require_json(call, std::same_as<R, GetTable>);
  return {.table = call.resource};
}

CreateTable parse_create(Call& call) {
  require_json(call, wants_content(call));
  const auto body = parse_entity(call.request.body);
  if (!body) call.fail(body.error());
  const auto value = body ? body->entity.properties.find("TableName") : std::nullopt;
  const auto* name = value ? std::get_if<std::string>(&*value) : nullptr;
  if (name == nullptr) call.fail(errors::kPropertiesNeedValue);
  return {.table = name == nullptr ? "" : *name};
}

void write_new_table(Call& call, const std::string& table) {
  if (write_created(call, endpoint_of(call) + link_to(table))) write_table(call, table);
}

SetTableAcl parse_acl(Call& call) {
  return {.table = call.resource, .policies = read_policies(call)};
}

SetTableServiceProperties parse_properties(Call& call) {
  return {.change = read_service_properties(call)};
}

using enum Level;

constexpr std::array kTableRoutes{
    Route{.operation = Operation::entity_group_transaction,
          .match = {"POST", batch},
          .body = Body::entity,
          .serve = serve_batch,
          .prepare = read_batch},
    naming_in_body<parse_create>(
        route<parse_create, write_new_table>({"POST", catalogue}, Body::entity)),
    route<parse_query_tables, write_tables>({"GET", catalogue}),
    route<parse_table<GetTable>, write_table>({"GET", catalogue_entry}),
    route<parse_table<DeleteTable>, write_status<204>>({"DELETE", catalogue_entry}),
    route<parse_table<GetTableAcl>, write_policies>({"GET HEAD", resource, "", "acl"}),
    route<parse_acl, write_status<204>>({"PUT", resource, "", "acl"}, Body::settings),
    route<parse_nothing<GetTableServiceProperties>, write_service_properties>(
        {"GET", service, "service", "properties"}),
    route<parse_properties, write_status<202>>({"PUT", service, "service", "properties"},
                                               Body::settings),
    route<parse_stats<GetTableServiceStats>, write_stats<GetTableServiceStats>>(
        {"GET", service, "service", "stats"}),
    route<parse_preflight<TablePreflight>, write_preflight>({"OPTIONS", service}),
};
static_assert(are_unambiguous(kTableRoutes));

}  // namespace

std::span<const Route> table_routes() { return kTableRoutes; }

}  // namespace lazuli::rest
