// The calls on whole blobs.

#include "emulator/blob/blob_service.hpp"
#include "emulator/blob/conditions.hpp"
#include "emulator/blob/header_names.hpp"
#include "emulator/blob/limits.hpp"
#include "emulator/core/crypto.hpp"
#include "emulator/core/names.hpp"
#include "emulator/core/text.hpp"

namespace lazuli {
namespace {

Result<> check_headers(const BlobHeaders& headers) {
  if (!headers.content_md5.empty() && from_base64(headers.content_md5).value_or("").size() != 16) {
    return errors::kInvalidMd5;
  }
  for (const BlobHeaderName& header : kBlobHeaderNames) {
    const std::string& value = headers.*header.field;
    if (!is_header_text(value)) return invalid_header(header.setter, value);
  }
  return Done{};
}

}  // namespace

Result<BlobService::Place> BlobService::locate(const std::string& container,
                                               const std::string& blob, Time now) {
  const auto opened = open(container, now);
  if (!opened) return opened.error();
  const Place place{.container = *opened, .blob = (*opened)->find(blob)};
  if (place.blob == nullptr) {
    if (const Result<> valid = check_blob_name(blob); !valid) return valid.error();
  }
  return place;
}

Result<BlobService::Place> BlobService::locate_existing(const std::string& container,
                                                        const std::string& blob, Time now) {
  auto place = locate(container, blob, now);
  if (place && place->blob == nullptr) return errors::kBlobNotFound;
  return place;
}

Result<BlobService::Place> BlobService::locate_for_replacing(const std::string& container,
                                                             const BlobRecord& next,
                                                             const Conditions& conditions,
                                                             Time now) {
  if (const Result<> valid = check_headers(next.properties.headers); !valid) return valid.error();
  if (const Result<> valid = check_metadata(next.properties.metadata); !valid) return valid.error();
  auto place = locate(container, next.name, now);
  if (!place) return place;
  const Revision* current = place->blob == nullptr ? nullptr : &place->blob->properties.revision;
  if (const Result<> met = check_replace(conditions, current); !met) return met.error();
  return place;
}

Revision BlobService::replace(const Place& place, BlobRecord next, Time now) {
  next.key = place.blob == nullptr ? ++last_key_ : place.blob->key;
  next.container = place.container->record().key;
  next.properties.created_at = place.blob == nullptr ? now : place.blob->properties.created_at;
  next.properties.size = next.content.size();
  std::string& type = next.properties.headers.content_type;
  if (type.empty()) type = "application/octet-stream";
  place.container->discard_staging(next.name);
  return revise(place, std::move(next), now);
}

Revision BlobService::revise(const Place& place, BlobRecord next, Time now) {
  Revision revision = next.properties.revision = next_revision(now);
  place.container->put(std::move(next));
  return revision;
}

Content BlobService::kept(const Content& content) const {
  return journal_ == nullptr ? content : journal_->keep(content);
}

Result<Revision> BlobService::apply(const PutBlob& request, Moment at) {
  const std::uint64_t limit = upload_limits(at.version).blob;
  if (request.content.size() > limit) return body_too_large(limit);
  BlobRecord next{.name = request.blob,
                  .properties = {.headers = request.headers, .metadata = request.metadata}};
  const auto place = locate_for_replacing(request.container, next, request.conditions, at.now);
  if (!place) return place.error();
  next.content = kept(request.content);
  return replace(*place, std::move(next), at.now);
}

ResultOf<GetBlob> BlobService::apply(const GetBlob& request, Moment at) {
  const auto place = locate_existing(request.container, request.blob, at.now);
  if (!place) return place.error();
  const BlobRecord& blob = *place->blob;
  const Result<> met = check_read(request.conditions, blob.properties.revision, at.version);
  if (!met) return met.error();
  if (!request.range) return GetBlob::Reply{.properties = blob.properties, .content = blob.content};

  const std::uint64_t size = blob.properties.size;
  const std::uint64_t first = request.range->first;
  const std::uint64_t last = std::min(request.range->last.value_or(size), size - 1);
  if (first >= size || last < first) {
    return Error(errors::kInvalidRange).with("BlobSize", std::to_string(size));
  }
  return GetBlob::Reply{.properties = blob.properties,
                        .content = blob.content.slice(first, last - first + 1)};
}

ResultOf<GetBlobProperties> BlobService::apply(const GetBlobProperties& request, Moment at) {
  const auto place = locate_existing(request.container, request.blob, at.now);
  if (!place) return place.error();
  const Result<> met = check_read(request.conditions, place->blob->properties.revision, at.version);
  if (!met) return met.error();
  return place->blob->properties;
}

Result<Revision> BlobService::apply(const SetBlobProperties& request, Moment at) {
  if (const Result<> valid = check_headers(request.headers); !valid) return valid.error();
  const auto place = locate_existing(request.container, request.blob, at.now);
  if (!place) return place.error();
  const Result<> met = check_write(request.conditions, place->blob->properties.revision);
  if (!met) return met.error();
  BlobRecord next = *place->blob;
  next.properties.headers = request.headers;
  return revise(*place, std::move(next), at.now);
}

Result<Revision> BlobService::apply(const SetBlobMetadata& request, Moment at) {
  if (const Result<> valid = check_metadata(request.metadata); !valid) return valid.error();
  const auto place = locate_existing(request.container, request.blob, at.now);
  if (!place) return place.error();
  const Result<> met = check_write(request.conditions, place->blob->properties.revision);
  if (!met) return met.error();
  BlobRecord next = *place->blob;
  next.properties.metadata = request.metadata;
  return revise(*place, std::move(next), at.now);
}

Result<> BlobService::apply(const DeleteBlob& request, Moment at) {
  const auto place = locate(request.container, request.blob, at.now);
  if (!place) return place.error();
  if (place->blob != nullptr) {
    Result<> met = check_write(request.conditions, place->blob->properties.revision);
    if (!met) return met;
    place->container->erase(*place->blob);
  } else if (place->container->find_staging(request.blob) == nullptr) {
    return errors::kBlobNotFound;
  }
  place->container->discard_staging(request.blob);
  return Done{};
}

}  // namespace lazuli
