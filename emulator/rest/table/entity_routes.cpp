#include "emulator/rest/table/entity_routes.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <utility>
#include <vector>

#include "emulator/rest/table/odata.hpp"
#include "emulator/table/stored_entity.hpp"

namespace lazuli::rest {
namespace {

constexpr std::size_t kMostSelected = 255;

/// The keys that the call's credential reaches.
KeyRange reach_of(const Call& call) {
  KeyRange range;
  if (call.grant.kind != Grant::Kind::service_sas) return range;
  const http::Url& url = call.url;
  range.first = {.partition = std::string(url.get("spk")), .row = std::string(url.get("srk"))};
  if (!url.get("epk").empty()) range.last_partition = url.get("epk");
  if (!url.get("erk").empty()) range.last_row = url.get("erk");
  return range;
}

bool reaches(const Call& call, KeyView key) {
  return call.grant.kind != Grant::Kind::service_sas || covers(reach_of(call), key);
}

bool is_plain_key(std::string_view key) {
  return std::ranges::all_of(key, [](char letter) {
    return is_digit(letter) || is_lower(to_lower(letter)) || letter == '-';
  });
}

std::string escaped_key(std::string_view key) {
  return boost::algorithm::replace_all_copy(http::percent_encode(key), "%27", "''");
}

/// `link` is what comes before the table's name.
std::string link_to(const Call& call, const Entity& entity, std::string link = {}) {
  const auto append = [&](std::string_view partition, std::string_view row) {
    append_all(link, call.resource, "(PartitionKey='", partition, "',RowKey='", row, "')");
  };
  if (is_plain_key(entity.partition_key) && is_plain_key(entity.row_key)) {
    append(entity.partition_key, entity.row_key);
  } else {
    append(escaped_key(entity.partition_key), escaped_key(entity.row_key));
  }
  return link;
}

/// Empty for all properties.
std::vector<std::string_view> selection_of(const Call& call) {
  std::vector<std::string_view> names;
  for (const std::string_view name : split_list(call.url.get("$select"))) {
    if (name == "*") return {};
    if (std::ranges::find(names, name) == names.end()) names.push_back(name);
    if (names.size() > kMostSelected) break;
  }
  return names;
}

/// Writes entities as one response has them.
class EntityWriter {
 public:
  /// `element` is the end of `odata.metadata` for a single entity.
  EntityWriter(Call& call, std::string_view element)
      : call_(&call), level_(level_of(call)), selection_(selection_of(call)) {
    std::string fragment = call.resource + std::string(element);
    if (const std::string* select = call.url.find("$select"))
      fragment += "&$select=" + boost::algorithm::replace_all_copy(*select, " ", "%20");
    start_json(call, fragment);
  }

  /// Into an object that is open, which it ends.
  void append(const Entity& entity) const {
    std::string& out = call_->response.body;
    if (level_ == MetadataLevel::minimal && selection_.empty()) {
      StoredEntity::of(entity).append_json(out);
      return;
    }
    const DateTimeText timestamp(entity.timestamp);
    if (level_ == MetadataLevel::full) {
      append_member(out, "odata.type", std::string(call_->account_name) + "." + call_->resource);
      append_member(out, "odata.id", link_to(*call_, entity, endpoint_of(*call_)));
    }
    if (level_ != MetadataLevel::none) append_etag(out, timestamp);
    if (level_ == MetadataLevel::full)
      append_member(out, "odata.editLink", link_to(*call_, entity));
    append_members(out, entity, timestamp, level_, selection_);
    close_json(out, '}');
  }

 private:
  Call* call_;
  MetadataLevel level_;
  std::vector<std::string_view> selection_;
};

void check_selection(Call& call) {
  const std::string_view select = call.url.get("$select");
  if (select.empty()) return;
  if (!is_xml_text(select)) call.fail(invalid_input("$select is not a list of names."));
  if (selection_of(call).size() > kMostSelected)
    call.fail(invalid_input("$select names at most 255 properties."));
}

void check_read(Call& call) {
  require_json(call, true);
  check_query_options(call);
  check_selection(call);
}

GetEntity parse_get(Call& call) {
  check_read(call);
  if (!reaches(call, {call.item, call.row_key})) call.fail(errors::kResourceNotFound);
  return {.table = call.resource,
          .partition_key = call.item,
          .row_key = call.row_key,
          .filter = std::string(call.url.get("$filter"))};
}

void write_entity(Call& call, const EntityPtr& entity) {
  append_etag_header(call.response.headers, *entity);
  EntityWriter(call, "/@Element").append(*entity);
}

QueryEntities parse_query(Call& call) {
  check_read(call);
  QueryEntities query{.table = call.resource,
                      .filter = std::string(call.url.get("$filter")),
                      .top = read_top(call),
                      .range = reach_of(call)};
  if (auto partition = read_continuation(call, "NextPartitionKey")) {
    query.next = {.partition = *std::move(partition),
                  .row = read_continuation(call, "NextRowKey").value_or("")};
  }
  return query;
}

void write_page(Call& call, const EntityPage& page) {
  if (page.next) {
    write_continuation(call, "NextPartitionKey", page.next->partition);
    write_continuation(call, "NextRowKey", page.next->row);
  }
  const EntityWriter writer(call, "");
  std::string& out = call.response.body += R"("value":[)";
  std::size_t size = out.size() + 2;
  for (const EntityPtr& entity : page.entities) size += StoredEntity::of(*entity).json_size() + 2;
  if (call.url.get("$select").empty()) out.reserve(size);
  for (const EntityPtr& entity : page.entities) {
    out += '{';
    writer.append(*entity);
    out += ',';
  }
  close_json(out, ']');
  out += '}';
}

template <class R>
R parse_write(Call& call) {
  EntityChange change = read_change(call, R::kOperation);
  R request{.table = call.resource};
  if constexpr (requires { request.entity; }) {
    request.entity = std::move(change.entity);
  } else {
    request.partition_key = std::move(change.entity.partition_key);
    request.row_key = std::move(change.entity.row_key);
  }
  if constexpr (requires { request.if_match; }) request.if_match = std::move(change.if_match);
  return request;
}

template <class R>
void write_stored(Call& call, const EntityPtr& entity) {
  write_change(call, R::kOperation, entity.get());
}

template <class R>
constexpr Route write_route(std::string_view methods, Level level, Variant variant) {
  return route<parse_write<R>, write_stored<R>>(
      {.methods = methods, .level = level, .variant = variant}, Body::entity);
}

using enum Level;
using enum Variant;

// The busiest routes come first.
constexpr std::array kEntityRoutes{
    naming_in_body<parse_write<InsertEntity>>(write_route<InsertEntity>("POST", resource, plain)),
    route<parse_get, write_entity>({"GET", item}),
    route<parse_query, write_page>({"GET", resource}),
    write_route<InsertOrMergeEntity>("PATCH MERGE", item, plain),
    write_route<InsertOrReplaceEntity>("PUT", item, plain),
    write_route<MergeEntity>("PATCH MERGE", item, conditional),
    write_route<UpdateEntity>("PUT", item, conditional),
    route<parse_write<DeleteEntity>, write_status<204>>({"DELETE", item}),
};
static_assert(are_unambiguous(kEntityRoutes));

}  // namespace

EntityChange read_change(Call& call, Operation operation) {
  const bool inserts = operation == Operation::insert_entity;
  require_json(call, inserts && wants_content(call));
  if (inserts) check_selection(call);
  if (!inserts && !call.request.header("if-none-match").empty())
    call.fail(invalid_input("If-None-Match HTTP header cannot be specified for this operation."));
  EntityChange change{.operation = operation, .if_match = call.header("if-match")};
  if (operation == Operation::delete_entity) {
    call.require_header("If-Match");
  } else if (auto body = parse_entity(call.request.body); !body) {
    call.fail(body.error());
  } else {
    if (inserts && !body->has_keys) call.fail(errors::kPropertiesNeedValue);
    change.entity = std::move(body->entity);
  }
  // Where the URL has the keys, those in the body count for nothing.
  if (!inserts) {
    change.entity.partition_key = call.item;
    change.entity.row_key = call.row_key;
  }
  if (!reaches(call, change.entity)) call.fail(errors::kAuthorizationFailure);
  return change;
}

bool write_change_head(Call& call, Operation operation, const Entity& keys) {
  call.response.status = 204;
  return operation == Operation::insert_entity &&
         write_created(call, link_to(call, keys, endpoint_of(call)));
}

void write_change(Call& call, Operation operation, const Entity* entity) {
  call.response.status = 204;
  if (entity == nullptr) return;
  if (write_change_head(call, operation, *entity)) EntityWriter(call, "/@Element").append(*entity);
  append_etag_header(call.response.headers, *entity);
}

void append_etag_header(std::string& headers, const Entity& entity) {
  DateTimeText(entity.timestamp).append_tag(headers, "ETag: W/\"", "\"\r\n");
}

std::span<const Route> entity_routes() { return kEntityRoutes; }

}  // namespace lazuli::rest
