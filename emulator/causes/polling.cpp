// The causes that lie in looking at queues: triggers, Durable Functions and scalers.

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "base/text/quantity.hpp"
#include "base/text/text.hpp"
#include "base/text/text_table.hpp"
#include "emulator/causes/traffic_view.hpp"

namespace lazuli {
namespace {

using enum Operation;

constexpr Duration kDefaultCap = Seconds{60};
constexpr Duration kDevelopmentCap = Seconds{2};
constexpr Duration kLongCap = std::chrono::minutes{5};

enum Habit : std::uint8_t { at_cap, development, eager, eager_and_busy, uneven, untimed, durable };

struct Wording {
  std::string_view kind;
  std::string_view finding;
  std::string_view advice;
};

constexpr auto kPolling = std::to_array<Wording>({
    {"idle_trigger", "An idle queue trigger polls at its longest interval, as it is meant to.",
     "Remove the triggers and instances that nothing needs. If messages may wait 5 minutes, set "
     "maxPollingInterval to 00:05:00."},
    {"development_interval",
     "A queue is polled every 2 seconds, as by a Functions trigger in Development, or with that "
     "maxPollingInterval.",
     "See that AZURE_FUNCTIONS_ENVIRONMENT (for WebJobs, DOTNET_ENVIRONMENT) is not Development, "
     "and that maxPollingInterval is the default 00:01:00 if messages may wait that long."},
    {"eager_polling", "An empty queue is polled far more often than messages come.",
     "Back off up to a minute, as a Functions trigger does, if messages may wait that long; "
     "`lazuli tune` finds the setting for a shorter wait."},
    {"eager_polling", "An empty queue is polled far more often than messages come.",
     "Wait a fixed minute after each empty get, if messages may wait that long; `lazuli tune` "
     "finds the setting for a shorter wait. A back-off would save little here or cost more, since "
     "each message starts it over."},
    {"uneven_polling",
     "An empty queue is polled often, at no one interval: by many instances behind one address, or "
     "by a back-off that messages keep restarting.",
     "Run fewer instances while the queue is idle. `lazuli compare --arrivals` with this export "
     "and --workers shows what another setting would save."},
    {"empty_polls", "Most gets find the queue empty.",
     "Poll less often while it is empty. An export with times shows how often it is polled now."},
    {"durable", "Durable Functions polls its control and work-item queues, even when idle.",
     "Stop the task hubs that nothing uses. If an idle orchestration may take 2 minutes to go on, "
     "set maxQueuePollingInterval to 00:02:00; a lower partitionCount, in a new hub, saves more."},
});

bool is_near(double value, double target) { return std::abs(value - target) <= 0.25 * target; }

/// `hub-control-00` or `hub-workitems`.
bool is_durable(std::string_view queue) {
  const std::size_t control = queue.rfind("-control-");
  return queue.ends_with("-workitems") ||
         (control != std::string_view::npos && parse_number<unsigned>(queue.substr(control + 9)));
}

struct Polled {
  Habit habit = untimed;
  /// What the advice would leave of the gets.
  double gets_after = 0;
};

Polled judge(const QueueTraffic& queue) {
  const Calls& gets = queue[get_messages];
  const std::optional<Duration> interval = gets.interval();
  const bool of_hub = is_durable(queue.name);
  if (!interval) return {.habit = of_hub ? durable : untimed, .gets_after = gets.count()};
  const auto callers = static_cast<double>(gets.rhythm.callers);
  // A log may have holes, in which nothing was polled.
  const Duration span = std::min(from_seconds(to_seconds(*interval) * gets.count() / callers),
                                 std::max(gets.last - gets.first, *interval));
  const auto gets_with = [&](Duration cap) {
    return callers * expected_gets(queue[delete_message].count() / callers, span, cap);
  };
  if (of_hub) return {.habit = durable, .gets_after = gets_with(std::chrono::minutes{2})};
  // Where the gaps are alike, they are the cap. Otherwise the number of gets has to tell.
  const double seconds = to_seconds(*interval);
  const bool by_number = !gets.rhythm.gap;
  if (seconds >= 0.75 * to_seconds(kDefaultCap) ||
      (by_number && gets.count() <= 1.25 * gets_with(kDefaultCap)))
    return {.habit = at_cap,
            .gets_after = gets.count() * gets_with(kLongCap) / gets_with(kDefaultCap)};
  if (gets.rhythm.is_uneven) return {.habit = uneven, .gets_after = gets.count()};
  const bool in_development = is_near(seconds, to_seconds(kDevelopmentCap)) ||
                              (by_number && is_near(gets.count(), gets_with(kDevelopmentCap)));
  const double backing_off = gets_with(kDefaultCap);
  if (in_development || backing_off <= 0.75 * gets.count())
    return {.habit = in_development ? development : eager, .gets_after = backing_off};
  const double full = gets.count() - static_cast<double>(gets.empty_polls);
  return {.habit = eager_and_busy,
          .gets_after = full + (callers * to_seconds(span) / to_seconds(kDefaultCap))};
}

/// Of the busiest queue of a group.
std::string cadence_text(const QueueTraffic& queue, const Calls& calls, std::size_t queues) {
  const std::optional<Duration> interval = calls.interval();
  if (!interval) return {};
  const std::size_t callers = calls.rhythm.callers;
  return fmt::format(" {} one every {}{}{}.", queues > 1 ? queue.name + " gets" : "That is",
                     duration_text(*interval), calls.rhythm.gap ? "" : " on average",
                     callers > 1 ? fmt::format(" from each of {} callers", callers) : "");
}

// Counts alone cannot tell one quick poller from many slow ones.
std::string doubt_text(const QueueTraffic& queue, Habit habit) {
  const Calls& gets = queue[get_messages];
  const std::optional<Duration> interval = gets.interval();
  if (!interval || gets.rhythm.gap || habit == at_cap || habit == durable) return {};
  return fmt::format(
      " {} {} that each poll once a minute would look the same; if that is your case, the change "
      "below saves nothing.",
      count_text(std::round(to_seconds(kDefaultCap) / to_seconds(*interval))),
      queue.name.empty() ? "queues or instances" : "instances");
}

struct Finding {
  void add(const QueueTraffic& queue, const Calls& calls, double count, double usd, double saving) {
    group.add(queue.name, count, usd, saving);
    if (busiest != nullptr && calls.requests <= busiest_calls->requests) return;
    busiest = &queue;
    busiest_calls = &calls;
  }

  Group group;
  double all_calls = 0;
  const QueueTraffic* busiest = nullptr;
  const Calls* busiest_calls = nullptr;
};

enum Watcher : std::uint8_t { scale_controller, keda, other };

constexpr auto kWatching = std::to_array<Wording>({
    {"scale_controller",
     "The scale controller of Azure Functions measures each triggered queue, even with no "
     "instance.",
     "It has no setting. Remove or stop the apps and triggers that nothing needs; a dedicated plan "
     "has no scale controller."},
    {"keda", "A scaler reads the queue's length every 30 seconds, as KEDA does.",
     "If a first message may wait a minute, set its pollingInterval to 60."},
    {"length_checks",
     "Something keeps reading the queue's length: a scaler such as KEDA or the scale controller, a "
     "monitor, or a check before each call.",
     "Look half as often, and do not ask whether the queue exists before using it."},
});

}  // namespace

double expected_gets(double messages, Duration span, Duration cap) {
  const double rate = messages / to_seconds(span);
  if (rate * to_seconds(cap) < 1e-9) return to_seconds(span) / to_seconds(cap);
  // From one message to the next: the get that finds the queue drained, and one after each wait.
  double gets = 1;
  double seconds = 0;
  double still_idle = 1;
  for (int step = 0;; ++step) {
    const double wait = step == 0 ? 0.1 : 0.1 + std::ldexp(0.05, step);
    if (wait >= to_seconds(cap)) break;
    gets += still_idle;
    seconds += still_idle * wait;
    still_idle *= std::exp(-rate * wait);
  }
  const double at_cap = still_idle / -std::expm1(-rate * to_seconds(cap));
  return (gets + at_cap) * to_seconds(span) / (seconds + (at_cap * to_seconds(cap)));
}

void find_polling(const std::vector<QueueTraffic>& queues, std::vector<Cause>& causes) {
  std::map<Habit, Finding> findings;
  for (const QueueTraffic& queue : queues) {
    const Calls& gets = queue[get_messages];
    if (gets.requests < kFewestCalls || 2 * gets.empty_polls < gets.requests) continue;
    const Polled polled = judge(queue);
    const auto empty = static_cast<double>(gets.empty_polls);
    const double saved = std::clamp(gets.count() - polled.gets_after, 0.0, empty);
    findings[polled.habit].add(queue, gets, empty, empty * gets.usd_each(),
                               saved * gets.usd_each());
    findings[polled.habit].all_calls += gets.count();
  }
  for (const auto& [habit, found] : findings) {
    const Wording& words = kPolling.at(habit);
    const bool can_tell_saving = habit != uneven && found.busiest_calls->interval().has_value();
    causes.push_back(
        {.kind = words.kind,
         .finding = std::string(words.finding),
         .evidence =
             fmt::format("{} of {} gets{} found no message.{}{}", count_text(found.group.calls),
                         count_text(found.all_calls), found.group.where(),
                         cadence_text(*found.busiest, *found.busiest_calls, found.group.size()),
                         doubt_text(*found.busiest, habit)),
         .advice = std::string(words.advice),
         .cost_usd = found.group.usd,
         .saving_usd = can_tell_saving ? std::optional(found.group.saving_usd) : std::nullopt});
  }
}

void find_scalers(const std::vector<QueueTraffic>& queues, std::vector<Cause>& causes) {
  std::map<Watcher, Finding> findings;
  for (const QueueTraffic& queue : queues) {
    const Calls& lengths = queue[get_queue_metadata];
    const Calls& peeks = queue[peek_messages];
    const Calls& most = lengths.requests >= peeks.requests ? lengths : peeks;
    if (most.requests < kFewestCalls) continue;
    const double seconds = to_seconds(most.interval().value_or(Duration{0}));
    Watcher watcher = is_near(seconds, 30) ? keda : other;
    if (is_near(seconds, 10) || is_near(peeks.count(), lengths.count())) watcher = scale_controller;
    const double usd = lengths.cost_usd() + peeks.cost_usd();
    findings[watcher].add(queue, most, lengths.count() + peeks.count(), usd,
                          watcher == scale_controller ? usd : usd / 2);
  }
  for (const auto& [watcher, found] : findings) {
    const Wording& words = kWatching.at(watcher);
    causes.push_back({.kind = words.kind,
                      .finding = std::string(words.finding),
                      .evidence = fmt::format(
                          "{} calls of GetQueueMetadata or PeekMessages{}.{}",
                          count_text(found.group.calls), found.group.where(),
                          cadence_text(*found.busiest, *found.busiest_calls, found.group.size())),
                      .advice = std::string(words.advice),
                      .cost_usd = found.group.usd,
                      .saving_usd = found.group.saving_usd});
  }
}

}  // namespace lazuli
