#include "emulator/causes/causes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <set>

#include "base/text/text_table.hpp"
#include "emulator/causes/traffic_view.hpp"

namespace lazuli {
namespace {

using enum Operation;

bool is_lease(const CounterRow& row) {
  return row.operation == lease_blob || row.operation == lease_container;
}

/// The rows that pass a test.
struct Selection : Group {
  Selection(const Counters& counters, const std::function<bool(const CounterRow&)>& test) {
    std::map<std::string, std::uint64_t> by_outcome;
    for (const CounterRow& row : counters.rows) {
      if (!test(row)) continue;
      add(row.resource, static_cast<double>(row.tally.requests), row.tally.cost_usd());
      const std::string name = fmt::format("{} with {}", row.name(), row.outcome);
      if (by_outcome[name] += row.tally.requests; by_outcome[name] > by_outcome[commonest])
        commonest = name;
      first = std::min(first, row.first);
      last = std::max(last, row.last);
    }
  }

  [[nodiscard]] bool shows_habit() const { return calls >= kFewestCalls; }
  [[nodiscard]] std::string text(std::string_view noun) const {
    std::string all = fmt::format("{} {}{}", count_text(calls), noun, where());
    if (last < first + Seconds{1}) return all;
    const double minutes = std::chrono::duration<double, std::ratio<60>>(last - first).count();
    return fmt::format("{}, {} a minute", all, count_text((calls - 1) / minutes));
  }

  std::string commonest;
  Time first = Time::max();
  Time last = Time::min();
};

void find_leases(const Counters& counters, std::vector<Cause>& causes) {
  const Selection leases(counters, is_lease);
  if (!leases.shows_habit()) return;
  causes.push_back(
      {.kind = "lease_renewals",
       .finding = "Leases are renewed all the time, as by any running Functions host, singleton, "
                  "timer trigger or Durable hub.",
       .evidence = leases.text("lease calls") + ". One idle host makes 5 a minute.",
       .advice =
           "A host needs its lease. Only stopping the apps and slots that nothing uses ends it.",
       .cost_usd = leases.usd,
       .saving_usd = leases.usd});
}

void find_partition_table(const Counters& counters, std::vector<Cause>& causes) {
  const Selection table(counters, [](const CounterRow& row) {
    return info(row.operation).service() == Service::table && row.resource.ends_with("Partitions");
  });
  if (!table.shows_habit()) return;
  causes.push_back(
      {.kind = "durable_partitions",
       .finding = "Durable Functions keeps renewing its claim on each partition, in a table.",
       .evidence = table.text("calls") + ".",
       .advice = "Stop the task hubs that nothing uses.",
       .cost_usd = table.usd,
       .saving_usd = table.usd});
}

void find_scans(const Counters& counters, std::vector<Cause>& causes) {
  const Selection lists(counters,
                        [](const CounterRow& row) { return row.operation == list_blobs; });
  if (!lists.shows_habit() || 10 * lists.usd < counters.cost_usd()) return;
  causes.push_back(
      {.kind = "container_scans",
       .finding = "Containers are listed again and again, as a polling blob trigger does.",
       .evidence = lists.text("calls of ListBlobs") + ".",
       .advice = "Let Event Grid tell of new blobs: set the trigger's source to EventGrid.",
       .cost_usd = lists.usd,
       .saving_usd = lists.usd});
}

bool is_retried(const CounterRow& row) {
  return row.tally.transactions < row.tally.requests ||
         row.outcome.find("Timeout") != std::string::npos || row.outcome.ends_with("NetworkError");
}

void find_retries(const Counters& counters, std::vector<Cause>& causes) {
  const Selection failed(counters, is_retried);
  const bool many_fail =
      failed.shows_habit() && 50 * failed.calls >= static_cast<double>(counters.requests);
  if (!many_fail && counters.repeated_puts < kFewestCalls) return;
  // A put that lands twice is also got and deleted twice.
  const Tally puts = counters.of(put_message);
  const double repeats = puts.transactions == 0
                             ? 0
                             : 3 * puts.cost_usd() * static_cast<double>(puts.repeated_puts) /
                                   static_cast<double>(puts.transactions);
  std::vector<std::string> evidence;
  if (!failed.empty())
    evidence.push_back(
        fmt::format("{}, most often {}.", failed.text("failed calls"), failed.commonest));
  if (counters.repeated_puts != 0) {
    evidence.push_back(fmt::format("{} puts repeated one that had landed.",
                                   count_text(static_cast<double>(counters.repeated_puts))));
  }
  causes.push_back(
      {.kind = "retry_storm",
       .finding =
           "A retry storm: calls are throttled, time out or are refused, and are made again.",
       .evidence = fmt::format("{}", fmt::join(evidence, " ")),
       .advice =
           "Retry with exponential back-off and a limit, mend any bad credentials, and spread "
           "the load over more queues or accounts. Azure does not bill what it throttles.",
       .cost_usd = failed.usd + repeats,
       .saving_usd = failed.usd + repeats});
}

/// It creates what exists, or looks for a queue, container, blob or table that does not.
bool is_needless(const CounterRow& row) {
  const bool creates = row.operation == create_queue || row.operation == create_container ||
                       row.operation == create_table;
  const bool misses = row.outcome.ends_with("NotFound") || row.outcome == "404";
  if (!creates) return misses && row.operation != delete_message && row.operation != update_message;
  return row.outcome == kSuccess || row.outcome.ends_with("AlreadyExists") || row.outcome == "409";
}

/// The rows that pass a test and have no other cause, if they cost enough to mention.
std::optional<Selection> other_waste(const Counters& counters, bool (*test)(const CounterRow&)) {
  Selection waste(counters, [&](const CounterRow& row) {
    return test(row) && !is_lease(row) && !is_retried(row) && row.tally.requests >= kFewestCalls;
  });
  if (waste.empty() || 50 * waste.usd < counters.cost_usd()) return std::nullopt;
  return waste;
}

void find_needless_calls(const Counters& counters, std::vector<Cause>& causes) {
  const std::optional<Selection> needless = other_waste(counters, is_needless);
  if (!needless) return;
  causes.push_back(
      {.kind = "needless_calls",
       .finding = "Calls that find nothing, or create what exists, are billed like any other.",
       .evidence =
           fmt::format("{}, most often {}.", needless->text("such calls"), needless->commonest),
       .advice = "Create queues and containers once, at the start, and make or stop polling those "
                 "that are missing.",
       .cost_usd = needless->usd,
       .saving_usd = needless->usd});
}

void find_failed_calls(const Counters& counters, std::vector<Cause>& causes) {
  const std::optional<Selection> failed = other_waste(
      counters, [](const CounterRow& row) { return row.outcome != kSuccess && !is_needless(row); });
  if (!failed) return;
  causes.push_back(
      {.kind = "failed_calls",
       .finding = "Calls that fail are billed like any other.",
       .evidence = fmt::format("{}, most often {}.", failed->text("such calls"), failed->commonest),
       .advice = "Mend what the error names, unless your code expects it. Metrics say only "
                 "ClientOtherError, and a log has the exact error.",
       .cost_usd = failed->usd,
       .saving_usd = failed->usd});
}

void find_poison_loops(const std::vector<QueueTraffic>& queues, std::vector<Cause>& causes) {
  Group loops;
  double deleted = 0;
  double set_aside = 0;
  for (const QueueTraffic& queue : queues) {
    const std::string poison_name = queue.name + "-poison";
    const auto poison = std::ranges::lower_bound(queues, poison_name, {}, &QueueTraffic::name);
    const bool has_poison = poison != queues.end() && poison->name == poison_name;
    const Calls copies = has_poison ? (*poison)[put_message] : Calls{};
    const Calls& gets = queue[get_messages];
    const Calls& updates = queue[update_message];
    const double deletes = queue[delete_message].count();
    const double again =
        std::max({static_cast<double>(gets.redeliveries), copies.count(),
                  updates.count() >= 2 * deletes || has_poison ? updates.count() : 0.0});
    if (again < kFewestCalls || (2 * again < deletes && !has_poison)) continue;
    const double usd =
        (std::min(again, gets.count()) * gets.usd_each()) + updates.cost_usd() + copies.cost_usd();
    loops.add(queue.name, again, usd);
    deleted += deletes;
    set_aside += copies.count();
  }
  if (loops.empty()) return;
  causes.push_back(
      {.kind = "poison_loop",
       .finding =
           "A poison loop: messages fail and come back, or outlast their visibility timeout.",
       .evidence = fmt::format("Messages{} were delivered again or updated {} times, against {} "
                               "deletes and {} puts on a "
                               "poison queue.",
                               loops.where(), count_text(loops.calls), count_text(deleted),
                               count_text(set_aside)),
       .advice =
           "Mend the failure. Set a message aside after a few tries (maxDequeueCount) and then "
           "delete it, and give slow work a longer visibility timeout.",
       .cost_usd = loops.usd,
       .saving_usd = loops.usd});
}

}  // namespace

std::vector<Cause> find_causes(const Counters& counters, const Rhythms& rhythms) {
  const std::vector<QueueTraffic> queues = queues_in(counters, rhythms);
  std::vector<Cause> causes;
  for (const auto find : {find_polling, find_scalers, find_poison_loops}) find(queues, causes);
  for (const auto find : {find_leases, find_partition_table, find_scans, find_retries,
                          find_needless_calls, find_failed_calls})
    find(counters, causes);
  std::ranges::sort(causes, {},
                    [](const Cause& cause) { return std::pair{-cause.cost_usd, cause.kind}; });
  return causes;
}

std::optional<double> by_the_month(std::optional<double> usd, const Counters& counters) {
  const std::optional<double> monthly = counters.monthly_cost_usd();
  if (!usd || !monthly) return std::nullopt;
  return counters.cost == 0 ? 0 : *usd * *monthly / counters.cost_usd();
}

std::string money_text(const Cause& cause, const Counters& counters) {
  const auto amount = [&](double usd) {
    return dollar_text(by_the_month(usd, counters).value_or(usd));
  };
  const std::string cost = fmt::format("It costs {}{}", amount(cause.cost_usd),
                                       counters.monthly_cost_usd() ? " a month" : "");
  if (!cause.saving_usd || cause.cost_usd == 0) return cost + ".";
  if (*cause.saving_usd == cause.cost_usd)
    return cost + ", which is the most that this would save.";
  if (100 * *cause.saving_usd < cause.cost_usd)
    return cost + ", and this would save next to nothing.";
  return fmt::format("{}, and this would save about {}.", cost, amount(*cause.saving_usd));
}

}  // namespace lazuli
