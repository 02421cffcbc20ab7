// List Blobs.

#include "emulator/blob/blob_service.hpp"

namespace lazuli {
namespace {

// The first entry at or after `from`. Each is one look-up, so a folder's size costs nothing.
std::optional<ListedBlob> first_entry(const Container& container, const ListBlobs& request,
                                      const std::string& from) {
  const auto blob = container.blobs().lower_bound(from);
  const bool has_blob = blob != container.blobs().end();
  if (request.include_uncommitted) {
    const auto staging = container.stagings().lower_bound(from);
    if (staging != container.stagings().end() && (!has_blob || staging->first < blob->first)) {
      return ListedBlob{.name = staging->first, .kind = ListedBlob::Kind::uncommitted};
    }
  }
  if (!has_blob) return std::nullopt;
  return ListedBlob{.name = blob->first, .properties = blob->second.properties};
}

}  // namespace

ResultOf<ListBlobs> BlobService::apply(const ListBlobs& request, Moment at) {
  const auto size = request.page.page_size();
  if (!size) return size.error();
  const auto container = open(request.container, at.now);
  if (!container) return container.error();

  Page<ListedBlob> page;
  std::string from = request.page.first_name();
  while (auto entry = first_entry(**container, request, from)) {
    if (!entry->name.starts_with(request.page.prefix)) break;
    if (page.items.size() == *size) {
      page.next_marker = std::move(entry->name);
      break;
    }
    const std::size_t fold = request.delimiter.empty()
                                 ? std::string::npos
                                 : entry->name.find(request.delimiter, request.page.prefix.size());
    if (fold != std::string::npos) {
      entry = ListedBlob{.name = entry->name.substr(0, fold + request.delimiter.size()),
                         .kind = ListedBlob::Kind::prefix};
    }
    // No name holds either byte: 0xFF sorts after all that is under a prefix, and 0 before it.
    from = entry->name + (fold == std::string::npos ? '\0' : '\xFF');
    page.items.push_back(*std::move(entry));
  }
  return page;
}

}  // namespace lazuli
