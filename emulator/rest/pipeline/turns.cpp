#include "emulator/rest/pipeline/turns.hpp"

namespace lazuli::rest {

Task<> take_turn(http::Exchange& exchange, Gate& gate, Service service, std::string_view resource) {
  if (!exchange.is_on_lane(gate.number())) co_await exchange.change_lane(gate.number());
  while (true) {
    const Gate::Obstacle obstacle = gate.clear_way(service, resource);
    if (obstacle.bell != nullptr) {
      co_await exchange.wait(kLongestHold, obstacle.bell.get());
    } else if (obstacle.shed_some) {
      const Settled settled = co_await settle(exchange, gate, obstacle.commit);
      if (!settled.stored) resource = {};  // The call itself will say what is wrong.
      co_await exchange.yield();
    } else {
      co_return;
    }
  }
}

Task<> take_turn_alone(http::Exchange& exchange, Gate& gate, Service service,
                       std::string_view resource) {
  while (true) {
    co_await take_turn(exchange, gate, service, resource);
    const std::shared_ptr<Commit> open = gate.open_commit();
    if (open == nullptr) co_return;
    co_await settle(exchange, gate, open);
  }
}

Task<Settled> settle(http::Exchange& exchange, Gate& gate, std::shared_ptr<Commit> commit) {
  if (commit == nullptr) co_return Settled{};
  while (true) {
    std::optional<Settled> settled = gate.try_settle(commit);
    if (settled) co_return *std::move(settled);
    const Gate::Obstacle obstacle = gate.clear_way({}, {});
    if (obstacle.bell != nullptr) {
      co_await exchange.wait(kLongestHold, obstacle.bell.get());
    } else {
      const BulkWork store = [&gate](const Gate::Pause& pause) { gate.settle(pause); };
      co_await in_bulk(exchange, gate, store);
    }
  }
}

Task<> in_bulk(http::Exchange& exchange, Gate& gate, const BulkWork& work) {
  co_await take_turn(exchange, gate);
  Gate::Pause pause(gate);
  // The pause ends on that thread, so that not even a loop that blocks on the gate can deadlock.
  const std::function<void()> paused_work = [&] { work(Gate::Pause(std::move(pause))); };
  co_await exchange.offload(paused_work);
}

}  // namespace lazuli::rest
