// The Blob service's routes, and the codecs of the calls on single blobs.

#include <fmt/core.h>

#include <array>

#include "emulator/blob/header_names.hpp"
#include "emulator/blob/limits.hpp"
#include "emulator/core/crypto.hpp"
#include "emulator/rest/blob_headers.hpp"
#include "emulator/rest/container_codec.hpp"
#include "emulator/rest/route.hpp"

namespace lazuli::rest {
namespace {

template <class R>
R parse_conditional(Call& call) {
  return {.container = call.resource, .blob = call.item, .conditions = read_conditions(call)};
}

void write_changed(Call& call, const Revision& revision) {
  write_revision(call, revision);
  call.response.add("x-ms-request-server-encrypted", "true");
}

void write_uploaded(Call& call, Done /*reply*/) {
  call.response.status = 201;
  if (!call.upload_md5.empty()) call.response.add("Content-MD5", call.upload_md5);
  call.response.add("x-ms-request-server-encrypted", "true");
}

void write_committed(Call& call, const Revision& revision) {
  write_uploaded(call, {});
  write_revision(call, revision);
}

PutBlob parse_put_blob(Call& call) {
  const std::string_view type = call.request.header("x-ms-blob-type");
  if (type.empty()) call.fail(missing_header("x-ms-blob-type"));
  if (type != "BlockBlob") {
    call.fail(
        invalid_header("x-ms-blob-type", type).with("Reason", "Lazuli has block blobs only."));
  }
  // Only here do the request's own content headers describe the blob.
  BlobHeaders headers = read_blob_headers(call);
  for (const BlobHeaderName& header : kBlobHeaderNames) {
    if ((headers.*header.field).empty()) headers.*header.field = call.header(header.name);
  }
  verify_md5(call, headers.content_md5, call.upload_md5);
  headers.content_md5 = call.upload_md5;
  return {.container = call.resource,
          .blob = call.item,
          .content = call.upload,
          .headers = std::move(headers),
          .metadata = call.metadata(),
          .conditions = read_conditions(call)};
}

PutBlock parse_put_block(Call& call) {
  verify_md5(call, call.request.header("content-md5"), call.upload_md5);
  return {.container = call.resource,
          .blob = call.item,
          .id = call.required_parameter("blockid"),
          .content = call.upload};
}

std::vector<BlockChoice> read_block_choices(Call& call) {
  constexpr auto kSources = std::to_array<std::string_view>({"Latest", "Committed", "Uncommitted"});
  std::vector<BlockChoice> choices;
  for (const XmlNode entry : call.read_xml("BlockList")) {
    if (entry.type() != pugi::node_element) continue;
    const auto* source = std::ranges::find(kSources, entry.name());
    if (source == kSources.end()) {
      call.fail(invalid_xml("A block is listed as Latest, Committed or Uncommitted."));
      break;
    }
    choices.push_back(
        {.id = text_of(entry), .from = static_cast<BlockChoice::From>(source - kSources.begin())});
  }
  return choices;
}

PutBlockList parse_put_block_list(Call& call) {
  call.upload_md5 = md5_of(call.request.body);
  verify_md5(call, call.request.header("content-md5"), call.upload_md5);
  return {.container = call.resource,
          .blob = call.item,
          .blocks = read_block_choices(call),
          .headers = read_blob_headers(call),
          .metadata = call.metadata(),
          .conditions = read_conditions(call)};
}

std::string block_list_type(const Call& call) {
  const std::string_view type = call.url.get("blocklisttype");
  return type.empty() ? "committed" : to_lower(type);
}

GetBlockList parse_get_block_list(Call& call) {
  const std::string type = block_list_type(call);
  if (type != "committed" && type != "uncommitted" && type != "all") {
    call.fail(invalid_parameter("blocklisttype", type, "It is committed, uncommitted or all."));
  }
  return {.container = call.resource, .blob = call.item};
}

void write_block_list(Call& call, const GetBlockList::Reply& reply) {
  if (reply.properties) {
    write_revision(call, reply.properties->revision);
    call.response.add("x-ms-blob-content-length", std::to_string(reply.properties->size));
  }
  const XmlNode root = call.write_xml("BlockList");
  const auto add_blocks = [&](const char* name, const std::vector<Block>& blocks) {
    const XmlNode list = add_element(root, name);
    for (const Block& block : blocks) {
      const XmlNode entry = add_element(list, "Block");
      add_element(entry, "Name", block.id);
      add_element(entry, "Size", std::to_string(block.size));
    }
  };
  const std::string type = block_list_type(call);
  if (type != "uncommitted") add_blocks("CommittedBlocks", reply.committed);
  if (type != "committed") add_blocks("UncommittedBlocks", reply.uncommitted);
}

GetBlob parse_get_blob(Call& call) {
  const std::optional<ByteRange> range = read_range(call);
  constexpr std::string_view kWantsMd5 = "x-ms-range-get-content-md5";
  call.hash_response = equal_ignoring_case(call.request.header(kWantsMd5), "true");
  if (call.hash_response && !range) {
    call.fail(invalid_header(kWantsMd5, "true").with("Reason", "It needs a range."));
  }
  return {.container = call.resource,
          .blob = call.item,
          .range = range,
          .conditions = read_conditions(call)};
}

void write_blob(Call& call, const GetBlob::Reply& reply) {
  if (call.hash_response && reply.content.size() > 4 * kMebibyte) {
    call.fail(Error(errors::kOutOfRangeInput).with("Reason", "An MD5 covers at most 4 MiB."));
    return;
  }
  write_blob_properties(call, reply.properties);
  const std::optional<ByteRange> range = read_range(call);
  if (range) {
    call.response.status = 206;
    call.response.add("Content-Range",
                      fmt::format("bytes {}-{}/{}", range->first,
                                  range->first + reply.content.size() - 1, reply.properties.size));
  }
  const std::string& md5 = reply.properties.headers.content_md5;
  if (!md5.empty()) call.response.add(range ? "x-ms-blob-content-md5" : "Content-MD5", md5);
  call.response.content = reply.content;
}

void write_blob_head(Call& call, const BlobProperties& properties) {
  write_blob_properties(call, properties);
  const std::string& md5 = properties.headers.content_md5;
  if (!md5.empty()) call.response.add("Content-MD5", md5);
  call.response.add("x-ms-access-tier", "Hot");
  call.response.add("x-ms-access-tier-inferred", "true");
  call.response.described_length = properties.size;
}

void write_blob_metadata(Call& call, const BlobProperties& properties) {
  write_revision(call, properties.revision);
  call.write_metadata(properties.metadata);
}

SetBlobProperties parse_set_properties(Call& call) {
  auto request = parse_conditional<SetBlobProperties>(call);
  request.headers = read_blob_headers(call);
  return request;
}

SetBlobMetadata parse_set_metadata(Call& call) {
  auto request = parse_conditional<SetBlobMetadata>(call);
  request.metadata = call.metadata();
  return request;
}

void write_deleted(Call& call, Done /*reply*/) {
  call.response.status = 202;
  call.response.add("x-ms-delete-type-permanent", "true");
}

using enum Level;

constexpr std::array kRoutes{
    route<parse_get_blob, write_blob>({"GET", item}),
    route<parse_put_blob, write_committed>({"PUT", item}, Body::blob),
    route<parse_conditional<GetBlobProperties>, write_blob_head>({"HEAD", item}),
    route<parse_conditional<DeleteBlob>, write_deleted>({"DELETE", item}),
    route<parse_put_block, write_uploaded>({"PUT", item, "", "block"}, Body::block),
    route<parse_put_block_list, write_committed>({"PUT", item, "", "blocklist"}, Body::block_list),
    route<parse_get_block_list, write_block_list>({"GET", item, "", "blocklist"}),
    route<parse_set_properties, write_revision>({"PUT", item, "", "properties"}),
    route<parse_set_metadata, write_changed>({"PUT", item, "", "metadata"}),
    route<parse_conditional<GetBlobProperties>, write_blob_metadata>(
        {"GET HEAD", item, "", "metadata"}),
    route<parse_create_container, write_container_created>({"PUT", resource, "container"}),
    route<parse_delete_container, write_status<202>>({"DELETE", resource, "container"}),
    route<parse_get_container, write_container>({"GET HEAD", resource, "container"}),
    route<parse_get_container, write_container_metadata>(
        {"GET HEAD", resource, "container", "metadata"}),
    route<parse_set_container_metadata, write_revision>({"PUT", resource, "container", "metadata"}),
    route<parse_list_blobs, write_blobs>({"GET", resource, "container", "list"}),
    route<parse_list_containers, write_containers>({"GET", service, "", "list"}),
};
static_assert(are_unambiguous(kRoutes));

}  // namespace

std::span<const Route> blob_routes() { return kRoutes; }

}  // namespace lazuli::rest
