#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "emulator/core/content.hpp"
#include "emulator/core/ids.hpp"
#include "emulator/core/metadata.hpp"
#include "emulator/core/service_properties.hpp"
#include "emulator/core/time.hpp"

// What an account holds. The rules index these records, and a journal stores them.
namespace lazuli {

/// Identifies a record among those of its kind. Later records have higher keys.
using RecordKey = std::int64_t;

struct AccessPolicy {
  std::string id{};
  std::optional<Time> start{};
  std::optional<Time> expiry{};
  std::string permissions{};
};

struct QueueRecord {
  RecordKey key = 0;
  std::string name{};
  Metadata metadata{};
  std::vector<AccessPolicy> policies{};
};

/// The part of a message that each delivery changes.
struct DeliveryState {
  Time visible_at{};
  /// Tells this delivery's pop receipt from those before it.
  std::uint32_t receipt_nonce = 0;
  std::int32_t dequeue_count = 0;
};

struct MessageRecord {
  RecordKey key = 0;
  RecordKey queue = 0;
  Guid id{};
  Time inserted_at{};
  Time expires_at{};
  DeliveryState delivery{};
  std::string text{};
};

/// Changes whenever its container or blob does.
struct Revision {
  /// Without quotes.
  std::string etag{};
  Time modified_at{};
};

struct ContainerRecord {
  RecordKey key = 0;
  std::string name{};
  Revision revision{};
  Metadata metadata{};
};

/// The HTTP headers that a blob is served with.
struct BlobHeaders {
  std::string content_type{};
  std::string content_encoding{};
  std::string content_language{};
  std::string content_md5{};
  std::string content_disposition{};
  std::string cache_control{};
};

struct BlobProperties {
  Revision revision{};
  Time created_at{};
  std::uint64_t size = 0;
  BlobHeaders headers{};
  Metadata metadata{};
};

struct Block {
  /// In base64.
  std::string id{};
  std::uint64_t size = 0;
};

struct BlobRecord {
  RecordKey key = 0;
  RecordKey container = 0;
  std::string name{};
  BlobProperties properties{};
  Content content{};
  /// How the content divides into committed blocks. Put Blob leaves none.
  std::vector<Block> blocks{};
};

/// A block that is uploaded but not yet committed.
struct StagedBlockRecord {
  RecordKey key = 0;
  RecordKey container = 0;
  std::string blob{};
  std::string id{};
  Content content{};
  Time staged_at{};
};

struct ClockRecord {
  Duration offset{};
  std::optional<Time> frozen_at{};
  bool governs_sas = false;
};

struct AccountState {
  ClockRecord clock{};
  ServiceProperties queue_properties{};
  std::vector<QueueRecord> queues{};
  std::vector<MessageRecord> messages{};
  std::vector<ContainerRecord> containers{};
  std::vector<BlobRecord> blobs{};
  std::vector<StagedBlockRecord> staged_blocks{};
};

}  // namespace lazuli
