#pragma once

#include <optional>
#include <string>
#include <vector>

#include "emulator/core/profile.hpp"
#include "patterns/producer.hpp"
#include "patterns/strategy.hpp"
#include "sim/compare/arrivals.hpp"
#include "sim/compare/channel.hpp"
#include "sim/declared_states.hpp"

namespace lazuli::sim {

/// The traffic, workers and prices on which strategies are compared.
struct Workload {
  Arrivals arrivals{};
  Duration duration = std::chrono::days{1};
  std::int64_t workers = 1;
  Distribution latency = Distribution::constant(std::chrono::milliseconds{10});
  Distribution processing{};
  /// A message over the limit travels as a work ticket.
  std::size_t message_size = 100;
  /// Left out, each strategy's own.
  std::optional<std::int64_t> batch{};
  std::optional<Seconds> visibility_timeout{};
  bool renew = true;
  /// Answers 503 beyond Azure's scale targets.
  bool throttle = false;
  Profile profile = kAzure;

  Channel channel = kChannels.front();
  Wake wake = Wake::one_worker;
  /// Forged signals a second. Above 0, each notify strategy is also run with an open endpoint.
  double forged_rate = 0;

  /// If there are any, jobs pass through these states, and each worker consumes them all.
  std::vector<DeclaredState> states{};

  std::uint64_t seed = 1;
  std::int64_t seeds = 1;
};

}  // namespace lazuli::sim
