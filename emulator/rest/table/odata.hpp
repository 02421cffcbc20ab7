#pragma once

#include <string>
#include <string_view>

#include "emulator/rest/pipeline/route.hpp"
#include "emulator/table/entity_json.hpp"

// What the Table service's routes share: OData's formats, links, options and errors.
namespace lazuli::rest {

/// Fails the call if it brings or asks for any format but JSON. A request that names none asks for
/// Atom, which matters only if it is to get a body.
void require_json(Call& call, bool gets_body);
MetadataLevel level_of(const Call& call);

/// `http://host/account/`
std::string endpoint_of(const Call& call);

/// Opens a JSON body. `fragment` says in `odata.metadata` what it holds.
void start_json(Call& call, std::string_view fragment);

/// Whether a request that makes something is to get it back.
bool wants_content(const Call& call);
/// Writes the status and headers for what was made at `location`, and says whether a body is to
/// follow.
bool write_created(Call& call, std::string_view location);

/// Fails the call on an option that Azure does not have.
void check_query_options(Call& call);
std::int64_t read_top(Call& call);

void write_continuation(Call& call, std::string_view name, std::string_view position);
/// Absent if the request has none.
std::optional<std::string> read_continuation(Call& call, std::string_view name);

void write_json_error(Call& call, const Error& error, std::string_view stamp);
void write_odata_error(Call& call, const Error& error, std::string_view stamp);
void add_odata_headers(Call& call);

/// For a route whose table or partition is named in its body.
template <auto parse>
constexpr Route naming_in_body(Route plain) {
  plain.read_names = [](Call& call) {
    const auto typed = parse(call);
    call.resource = resource_of(typed);
    call.item = item_of(typed);
  };
  return plain;
}

std::span<const Route> table_routes();
std::span<const Route> entity_routes();

}  // namespace lazuli::rest
