#pragma once

#include <optional>
#include <string>
#include <vector>

#include "emulator/core/call.hpp"
#include "emulator/core/listing.hpp"
#include "emulator/core/records.hpp"

// The calls of the Blob service. Fields and defaults follow Azure's REST parameters.
namespace lazuli {

/// HTTP's conditional headers. An ETag field holds a comma-separated list, or `*`.
struct Conditions {
  std::string if_match{};
  std::string if_none_match{};
  std::optional<Time> if_modified_since{};
  std::optional<Time> if_unmodified_since{};
};

struct ByteRange {
  std::uint64_t first = 0;
  /// Inclusive. Left out, the range runs to the end.
  std::optional<std::uint64_t> last{};
};

struct ContainerInfo {
  std::string name{};
  Revision revision{};
  Metadata metadata{};
};

struct ListContainers {
  static constexpr Operation kOperation = Operation::list_containers;
  using Reply = Page<ContainerInfo>;
  PageQuery page{};
};

struct CreateContainer {
  static constexpr Operation kOperation = Operation::create_container;
  using Reply = Revision;
  std::string container{};
  Metadata metadata{};
};

struct DeleteContainer {
  static constexpr Operation kOperation = Operation::delete_container;
  using Reply = Done;
  std::string container{};
  Conditions conditions{};
};

struct GetContainerProperties {
  static constexpr Operation kOperation = Operation::get_container_properties;
  using Reply = ContainerInfo;
  std::string container{};
};

struct SetContainerMetadata {
  static constexpr Operation kOperation = Operation::set_container_metadata;
  using Reply = Revision;
  std::string container{};
  Metadata metadata{};
  Conditions conditions{};
};

struct ListedBlob {
  enum class Kind : std::uint8_t { blob, prefix, uncommitted };
  std::string name{};
  Kind kind = Kind::blob;
  /// Set for `Kind::blob` only.
  BlobProperties properties{};
};

struct ListBlobs {
  static constexpr Operation kOperation = Operation::list_blobs;
  using Reply = Page<ListedBlob>;
  std::string container{};
  PageQuery page{};
  /// Names that go on past it are folded into one prefix, as files into a folder.
  std::string delimiter{};
  bool include_uncommitted = false;
};

/// Over REST the server computes `headers.content_md5`; in process it is kept as given.
struct PutBlob {
  static constexpr Operation kOperation = Operation::put_blob;
  using Reply = Revision;
  std::string container{};
  std::string blob{};
  Content content{};
  BlobHeaders headers{};
  Metadata metadata{};
  Conditions conditions{};
};

struct PutBlock {
  static constexpr Operation kOperation = Operation::put_block;
  using Reply = Done;
  std::string container{};
  std::string blob{};
  /// In base64.
  std::string id{};
  Content content{};
};

struct BlockChoice {
  enum class From : std::uint8_t { latest, committed, uncommitted };
  std::string id{};
  From from = From::latest;
};

struct PutBlockList {
  static constexpr Operation kOperation = Operation::put_block_list;
  using Reply = Revision;
  std::string container{};
  std::string blob{};
  std::vector<BlockChoice> blocks{};
  BlobHeaders headers{};
  Metadata metadata{};
  Conditions conditions{};
};

struct GetBlockList {
  static constexpr Operation kOperation = Operation::get_block_list;
  struct Reply {
    /// Absent while the blob has only uncommitted blocks.
    std::optional<BlobProperties> properties{};
    std::vector<Block> committed{};
    std::vector<Block> uncommitted{};
  };
  std::string container{};
  std::string blob{};
};

struct GetBlob {
  static constexpr Operation kOperation = Operation::get_blob;
  struct Reply {
    BlobProperties properties{};
    /// The range that was asked for. It stays readable if the blob changes or goes.
    Content content{};
  };
  std::string container{};
  std::string blob{};
  std::optional<ByteRange> range{};
  Conditions conditions{};
};

struct GetBlobProperties {
  static constexpr Operation kOperation = Operation::get_blob_properties;
  using Reply = BlobProperties;
  std::string container{};
  std::string blob{};
  Conditions conditions{};
};

/// Replaces all of the headers; those left empty are cleared.
struct SetBlobProperties {
  static constexpr Operation kOperation = Operation::set_blob_properties;
  using Reply = Revision;
  std::string container{};
  std::string blob{};
  BlobHeaders headers{};
  Conditions conditions{};
};

struct SetBlobMetadata {
  static constexpr Operation kOperation = Operation::set_blob_metadata;
  using Reply = Revision;
  std::string container{};
  std::string blob{};
  Metadata metadata{};
  Conditions conditions{};
};

struct DeleteBlob {
  static constexpr Operation kOperation = Operation::delete_blob;
  using Reply = Done;
  std::string container{};
  std::string blob{};
  Conditions conditions{};
};

}  // namespace lazuli
