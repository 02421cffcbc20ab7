#pragma once

#include <map>
#include <string>

#include "emulator/blob/container.hpp"
#include "emulator/blob/requests.hpp"

namespace lazuli {

/// The rules of Azure's Blob service. No I/O, no clock and no lock, and content is only a handle.
class BlobService {
 public:
  explicit BlobService(Journal* journal) : journal_(journal) {}

  /// Takes the blob records out of what a journal gave back.
  void load(AccountState& state);
  void copy_into(AccountState& state) const;

  ResultOf<ListContainers> apply(const ListContainers& request, Moment at);
  Result<Revision> apply(const CreateContainer& request, Moment at);
  Result<> apply(const DeleteContainer& request, Moment at);
  ResultOf<GetContainerProperties> apply(const GetContainerProperties& request, Moment at);
  Result<Revision> apply(const SetContainerMetadata& request, Moment at);
  ResultOf<ListBlobs> apply(const ListBlobs& request, Moment at);

  Result<Revision> apply(const PutBlob& request, Moment at);
  ResultOf<GetBlob> apply(const GetBlob& request, Moment at);
  ResultOf<GetBlobProperties> apply(const GetBlobProperties& request, Moment at);
  Result<Revision> apply(const SetBlobProperties& request, Moment at);
  Result<Revision> apply(const SetBlobMetadata& request, Moment at);
  Result<> apply(const DeleteBlob& request, Moment at);

  Result<> apply(const PutBlock& request, Moment at);
  Result<Revision> apply(const PutBlockList& request, Moment at);
  ResultOf<GetBlockList> apply(const GetBlockList& request, Moment at);

 private:
  /// Where a blob name leads. `blob` is null if nothing is committed under it.
  struct Place {
    Container* container;
    const BlobRecord* blob;
  };

  Result<Container*> open(const std::string& name, Time now);
  Result<Place> locate(const std::string& container, const std::string& blob, Time now);
  Result<Place> locate_existing(const std::string& container, const std::string& blob, Time now);
  /// Checks what Put Blob and Put Block List have in common.
  Result<Place> locate_for_replacing(const std::string& container, const BlobRecord& next,
                                     const Conditions& conditions, Time now);
  Revision replace(const Place& place, BlobRecord next, Time now);
  Revision revise(const Place& place, BlobRecord next, Time now);
  Revision next_revision(Time now);
  [[nodiscard]] Content kept(const Content& content) const;

  Journal* journal_;
  RecordKey last_key_ = 0;
  std::int64_t last_etag_ = 0;
  std::map<std::string, Container> containers_;
};

}  // namespace lazuli
