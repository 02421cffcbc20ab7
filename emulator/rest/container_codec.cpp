#include "emulator/rest/container_codec.hpp"

#include <array>

#include "emulator/blob/header_names.hpp"
#include "emulator/rest/blob_headers.hpp"
#include "emulator/rest/listing_codec.hpp"

namespace lazuli::rest {
namespace {

// Asking for a kind of state that cannot exist here is harmless: the listing is right without it.
constexpr auto kContainerIncludes =
    std::to_array<std::string_view>({"metadata", "deleted", "system"});
constexpr auto kBlobIncludes = std::to_array<std::string_view>(
    {"metadata", "uncommittedblobs", "snapshots", "copy", "deleted", "tags", "versions",
     "deletedwithversions", "immutabilitypolicy", "legalhold"});

void add_unleased(XmlNode properties) {
  add_element(properties, "LeaseStatus", "unlocked");
  add_element(properties, "LeaseState", "available");
}

void add_blob_properties(XmlNode item, const ListedBlob& blob) {
  const XmlNode element = add_element(item, "Properties");
  const BlobProperties& properties = blob.properties;
  const bool committed = blob.kind == ListedBlob::Kind::blob;
  if (committed) {
    add_element(element, "Creation-Time", http_date(properties.created_at));
    add_element(element, "Last-Modified", http_date(properties.revision.modified_at));
    add_element(element, "Etag", properties.revision.etag);
  }
  add_element(element, "Content-Length", std::to_string(properties.size));
  if (committed) {
    for (const BlobHeaderName& header : kBlobHeaderNames) {
      add_element(element, header.name, properties.headers.*header.field);
    }
  }
  add_element(element, "BlobType", "BlockBlob");
  add_element(element, "AccessTier", "Hot");
  add_element(element, "AccessTierInferred", "true");
  add_unleased(element);
  add_element(element, "ServerEncrypted", committed ? "true" : "false");
}

}  // namespace

ListContainers parse_list_containers(Call& call) {
  includes(call, "metadata", kContainerIncludes);
  return {.page = read_page_query(call)};
}

void write_containers(Call& call, const Page<ContainerInfo>& page) {
  const XmlNode containers = write_listing(call, "Containers", page.next_marker);
  const bool with_metadata = includes(call, "metadata", kContainerIncludes);
  for (const ContainerInfo& container : page.items) {
    const XmlNode item = add_listed(call, containers, "Container", container.name);
    const XmlNode properties = add_element(item, "Properties");
    add_element(properties, "Last-Modified", http_date(container.revision.modified_at));
    add_element(properties, "Etag", quoted_etag(call, container.revision));
    add_unleased(properties);
    add_element(properties, "HasImmutabilityPolicy", "false");
    add_element(properties, "HasLegalHold", "false");
    if (with_metadata) add_metadata(item, container.metadata);
  }
}

CreateContainer parse_create_container(Call& call) {
  return {.container = call.resource, .metadata = call.metadata()};
}

void write_container_created(Call& call, const Revision& revision) {
  call.response.status = 201;
  write_revision(call, revision);
}

DeleteContainer parse_delete_container(Call& call) {
  return {.container = call.resource, .conditions = read_conditions(call)};
}

SetContainerMetadata parse_set_container_metadata(Call& call) {
  return {
      .container = call.resource, .metadata = call.metadata(), .conditions = read_conditions(call)};
}

GetContainerProperties parse_get_container(Call& call) { return {.container = call.resource}; }

void write_container_metadata(Call& call, const ContainerInfo& container) {
  write_revision(call, container.revision);
  call.write_metadata(container.metadata);
}

void write_container(Call& call, const ContainerInfo& container) {
  write_container_metadata(call, container);
  write_unleased(call);
  call.response.add("x-ms-has-immutability-policy", "false");
  call.response.add("x-ms-has-legal-hold", "false");
}

ListBlobs parse_list_blobs(Call& call) {
  return {.container = call.resource,
          .page = read_page_query(call),
          .delimiter = std::string(call.url.get("delimiter")),
          .include_uncommitted = includes(call, "uncommittedblobs", kBlobIncludes)};
}

void write_blobs(Call& call, const Page<ListedBlob>& page) {
  const XmlNode blobs = write_listing(call, "Blobs", page.next_marker);
  const bool with_metadata = includes(call, "metadata", kBlobIncludes);
  for (const ListedBlob& blob : page.items) {
    if (blob.kind == ListedBlob::Kind::prefix) {
      add_element(add_element(blobs, "BlobPrefix"), "Name", blob.name);
      continue;
    }
    const XmlNode item = add_listed(call, blobs, "Blob", blob.name);
    add_blob_properties(item, blob);
    if (with_metadata) add_metadata(item, blob.properties.metadata);
  }
}

}  // namespace lazuli::rest
