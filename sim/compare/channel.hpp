#pragma once

#include <array>
#include <string_view>

#include "sim/distribution.hpp"

namespace lazuli::sim {

/// What carries the signals of the notify pattern.
struct Channel {
  std::string_view name;
  std::string_view price_note;
  /// An assumption: Azure publishes no such figures.
  Distribution delay;
  double loss = 0;
  /// An operation is one send, one delivery, or one blocking receive that timed out.
  double usd_per_million = 0;
  double free_operations_a_month = 0;
  double usd_a_month = 0;
  /// How long a listener's receive blocks before it is made again; 0 if signals are pushed.
  Duration receive_timeout{};
};

inline constexpr std::array kChannels{
    Channel{.name = "endpoint",
            .price_note = "an HTTP call to the worker's own endpoint, free",
            .delay = Distribution::constant(std::chrono::milliseconds{1})},
    Channel{.name = "event-grid",
            .price_note = "Event Grid, $0.60 per million after 100,000 a month, July 2024",
            .delay = Distribution::constant(std::chrono::milliseconds{500}),
            .usd_per_million = 0.60,
            .free_operations_a_month = 100'000},
    Channel{.name = "service-bus",
            .price_note = "Service Bus Basic, $0.05 per million, July 2024",
            .delay = Distribution::constant(std::chrono::milliseconds{25}),
            .usd_per_million = 0.05,
            .receive_timeout = Seconds{55}},
    Channel{.name = "relay",
            .price_note = "a relay connection of 2011, a flat $3.99 a month",
            .delay = Distribution::constant(std::chrono::milliseconds{25}),
            .usd_a_month = 3.99},
};

}  // namespace lazuli::sim
