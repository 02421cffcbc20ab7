#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "emulator/core/api_version.hpp"

namespace lazuli {

enum class Service : std::uint8_t { queue, blob };

constexpr std::string_view name_of(Service service) {
  return service == Service::queue ? "queue" : "blob";
}

/// The groups in which Azure prices transactions.
enum class BillingClass : std::uint8_t {
  queue_class_1,
  queue_class_2,
  blob_write,
  blob_list,
  blob_read,
  blob_other,
  blob_delete,
};

constexpr std::string_view name_of(BillingClass billing) {
  constexpr std::array kNames{"queue_class_1", "queue_class_2", "blob_write", "blob_list",
                              "blob_read",     "blob_other",    "blob_delete"};
  return kNames.at(static_cast<std::size_t>(billing));
}

/// Whether an operation changes anything; the secondary endpoint serves only those that do not.
enum class Effect : std::uint8_t { reads, writes };

enum class Operation : std::uint8_t {
  list_queues,
  get_queue_service_properties,
  set_queue_service_properties,
  get_queue_service_stats,
  queue_preflight,
  create_queue,
  delete_queue,
  get_queue_metadata,
  set_queue_metadata,
  get_queue_acl,
  set_queue_acl,
  put_message,
  get_messages,
  peek_messages,
  update_message,
  delete_message,
  clear_messages,
  unknown_queue_request,
  list_containers,
  create_container,
  delete_container,
  get_container_properties,
  set_container_metadata,
  list_blobs,
  put_blob,
  put_block,
  put_block_list,
  get_block_list,
  get_blob,
  get_blob_properties,
  set_blob_properties,
  set_blob_metadata,
  delete_blob,
  unknown_blob_request,
};

struct OperationInfo {
  Operation operation;
  std::string_view name;
  BillingClass billing;
  Effect effect;
  /// An account SAS's resource type, a colon, and the permissions of which it needs one.
  std::string_view sas;
  ApiVersion since = kOldestVersion;

  [[nodiscard]] constexpr Service service() const {
    return billing <= BillingClass::queue_class_2 ? Service::queue : Service::blob;
  }
};

inline constexpr auto kOperations = [] {
  using enum Operation;
  using enum BillingClass;
  using enum Effect;
  return std::to_array<OperationInfo>({
      {list_queues, "ListQueues", queue_class_1, reads, "s:l"},
      {get_queue_service_properties,
       "GetQueueServiceProperties",
       queue_class_2,
       reads,
       "s:r",
       {2009'09'19}},
      {set_queue_service_properties,
       "SetQueueServiceProperties",
       queue_class_1,
       writes,
       "s:w",
       {2009'09'19}},
      {get_queue_service_stats, "GetQueueServiceStats", queue_class_2, reads, "s:r", {2013'08'15}},
      {queue_preflight, "QueuePreflight", queue_class_2, reads, ""},
      {create_queue, "CreateQueue", queue_class_1, writes, "c:cw"},
      {delete_queue, "DeleteQueue", queue_class_1, writes, "c:d"},
      {get_queue_metadata, "GetQueueMetadata", queue_class_2, reads, "c:r"},
      {set_queue_metadata, "SetQueueMetadata", queue_class_1, writes, "c:w"},
      {get_queue_acl, "GetQueueAcl", queue_class_2, reads, "", {2012'02'12}},
      {set_queue_acl, "SetQueueAcl", queue_class_1, writes, "", {2012'02'12}},
      {put_message, "PutMessage", queue_class_1, writes, "o:a"},
      {get_messages, "GetMessages", queue_class_2, writes, "o:p"},
      {peek_messages, "PeekMessages", queue_class_2, reads, "o:r"},
      {update_message, "UpdateMessage", queue_class_1, writes, "o:u", {2011'08'18}},
      {delete_message, "DeleteMessage", queue_class_1, writes, "o:p"},
      {clear_messages, "ClearMessages", queue_class_1, writes, "o:d"},
      {unknown_queue_request, "UnknownQueueRequest", queue_class_2, reads, ""},
      {list_containers, "ListContainers", blob_list, reads, "s:l"},
      {create_container, "CreateContainer", blob_list, writes, "c:cw"},
      {delete_container, "DeleteContainer", blob_delete, writes, "c:d"},
      {get_container_properties, "GetContainerProperties", blob_other, reads, "c:r"},
      {set_container_metadata, "SetContainerMetadata", blob_other, writes, "c:w"},
      {list_blobs, "ListBlobs", blob_list, reads, "c:l"},
      {put_blob, "PutBlob", blob_write, writes, "o:cw"},
      {put_block, "PutBlock", blob_write, writes, "o:w"},
      {put_block_list, "PutBlockList", blob_write, writes, "o:w"},
      {get_block_list, "GetBlockList", blob_other, reads, "o:r"},
      {get_blob, "GetBlob", blob_read, reads, "o:r"},
      {get_blob_properties, "GetBlobProperties", blob_other, reads, "o:r"},
      {set_blob_properties, "SetBlobProperties", blob_other, writes, "o:w"},
      {set_blob_metadata, "SetBlobMetadata", blob_other, writes, "o:w"},
      {delete_blob, "DeleteBlob", blob_delete, writes, "o:d"},
      {unknown_blob_request, "UnknownBlobRequest", blob_other, reads, ""},
  });
}();

static_assert(
    [] {
      for (std::size_t row = 0; row < kOperations.size(); ++row) {
        if (kOperations[row].operation != static_cast<Operation>(row)) return false;
      }
      return true;
    }(),
    "kOperations is indexed by Operation, so the two lists need the same order");

constexpr const OperationInfo& info(Operation operation) {
  return kOperations[static_cast<std::size_t>(operation)];
}

}  // namespace lazuli
