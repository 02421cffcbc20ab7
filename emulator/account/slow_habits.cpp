#include "emulator/account/slow_habits.hpp"

namespace lazuli {
namespace {

constexpr int kAccountTarget = 20'000;
constexpr int kQueueTarget = 2'000;
constexpr int kBlobTarget = 3'000;

}  // namespace

bool SlowHabits::within_targets(const CallHead& call, Time now) {
  if (const auto second = std::chrono::floor<Seconds>(now); second != second_) {
    second_ = second;
    account_calls_ = 0;
    partition_calls_.clear();
  }
  if (account_calls_ >= kAccountTarget) return false;
  const bool of_queue = info(call.operation).service() == Service::queue;
  std::string partition(call.resource);
  if (!of_queue) partition.append("/").append(call.item);
  if (++partition_calls_[partition] > (of_queue ? kQueueTarget : kBlobTarget)) return false;
  ++account_calls_;
  return true;
}

void SlowHabits::disturb(const CallHead& call, Time now, Disturbance& disturbance) {
  if (switches_.throttle && !within_targets(call, now)) {
    disturbance = {.cause = "throttle", .instead = errors::kServerBusy};
  } else if (switches_.delete_wait && !free_at_.empty()) {
    const auto deleted = free_at_.find({call.operation, std::string(call.resource)});
    if (deleted == free_at_.end() || deleted->second <= now) return;
    disturbance = {.cause = "delete_wait",
                   .instead = call.operation == Operation::create_queue
                                  ? errors::kQueueBeingDeleted
                                  : errors::kContainerBeingDeleted};
  }
}

void SlowHabits::note_success(Operation operation, std::string_view resource, Time now) {
  const bool of_queue = operation == Operation::delete_queue;
  if (!switches_.delete_wait || (!of_queue && operation != Operation::delete_container)) return;
  std::erase_if(free_at_, [&](const auto& entry) { return entry.second <= now; });
  free_at_[{of_queue ? Operation::create_queue : Operation::create_container,
            std::string(resource)}] = now + Seconds{of_queue ? 40 : 30};
}

}  // namespace lazuli
