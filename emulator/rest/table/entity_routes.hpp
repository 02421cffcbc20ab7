#pragma once

#include "emulator/rest/pipeline/call.hpp"
#include "lazuli/table_requests.hpp"

// The codecs of the six writes, which serve a request of its own and a part of a batch alike.
namespace lazuli::rest {

EntityChange read_change(Call& call, Operation operation);
/// The status and headers that are known beforehand. False if only an ETag is to follow.
bool write_change_head(Call& call, Operation operation, const Entity& keys);
/// The whole response. `entity` is null for a delete.
void write_change(Call& call, Operation operation, const Entity* entity);
void append_etag_header(std::string& headers, const Entity& entity);

}  // namespace lazuli::rest
