#include "sim/compare/scenario.hpp"

#include <array>

#include "base/text/text.hpp"
#include "emulator/queue/limits.hpp"
#include "sim/bills/export_file.hpp"
#include "sim/compare/app_settings.hpp"
#include "sim/read_states.hpp"

namespace lazuli::sim {
namespace {

constexpr auto kTrafficSettings = std::to_array<SettingSpec>({
    {"arrivals", "SHAPE|FILE",
     "When messages come: none (the default of compare); poisson:6/h, at random; every:10s; "
     "bursts:50,2/h, "
     "which is 50 at once twice an hour; office:2/min, on weekdays from 9 to 17; or an export of "
     "Azure's logs or metrics, or any CSV or JSON file with times"},
    {"duration", "TIME",
     "How long to simulate (default: a day; a week for office; the span of a file)"},
    {"queue", "NAME",
     "Take only the matching queues from a file of arrivals. For a program, the queue that its "
     "messages go to"},
    {"idle-queues", "N", "Add queues that the workers poll, but that get no message (default: 0)"},
    {"message-size", "SIZE",
     "The size of a payload. One that is too large for a message goes in a blob (default: 100 "
     "bytes)"},
    {"seed", "N", "The seed of the random numbers (default: 1)"},
    {"seeds", "N", "Repeat each run with this many seeds. Two or more give confidence intervals"},
});

constexpr auto kWorkerSettings = std::to_array<SettingSpec>({
    {"workers", "N", "How many worker processes poll; with --scaler, the most (default: 1)"},
    {"instances", "N", "Another name for --workers"},
    {"min-workers", "N", "How many are left when traffic stops (default: 1; with --scaler, 0)"},
    {"processing", "TIME",
     "How long a message takes to handle: a fixed time, uniform:LOW,HIGH, exponential:MEAN or "
     "lognormal:MEDIAN,P99 (default: 0)"},
    {"batch", "N",
     "How many messages a worker asks for at once. It handles them side by side, and asks again "
     "when half are done (default: 1; for functions, 16)"},
    {"visibility-timeout", "TIME",
     "How long a received message stays hidden (default: 30s; for functions, 10m)"},
    {"renew", "true|false", "Extend that timeout while a message is being handled (default: true)"},
    {"in-step", "", "Keep all workers, and evenly spaced arrivals, in step from time 0"},
});

constexpr auto kFunctionsSettings = std::to_array<SettingSpec>({
    {"host-json", "FILE", "Take the trigger's settings from this host.json"},
    {"cores", "N",
     "The cores of each worker. It asks for more messages once it holds no more than half a batch "
     "for each core (default: 1)"},
    {"same-host", "", "The app puts the messages itself, which wakes its trigger at once"},
});

constexpr auto kScalerSettings = std::to_array<SettingSpec>({
    {"scaler", "keda|functions",
     "Start and stop workers by the queues' lengths, as KEDA or the Functions scale controller "
     "does. Its calls are billed too"},
    {"scaler-interval", "TIME",
     "How often it reads the lengths (default: 30s for keda, 10s for functions)"},
    {"scaler-target", "N",
     "It runs a worker for each N messages (default: 5 for keda, a batch for functions)"},
    {"cooldown", "TIME", "How long it keeps a worker that is no longer needed (default: 5m)"},
    {"cold-start", "TIME", "How long a new worker takes to make its first call (default: 5s)"},
});

constexpr auto kSignalSettings = std::to_array<SettingSpec>({
    {"channel", "NAME",
     "What carries a signal to the worker: endpoint, which is a direct HTTP call (the default), "
     "event-grid, service-bus or relay"},
    {"signal-delay", "TIME", "How long a signal takes, in place of the channel's usual delay"},
    {"signal-loss", "SHARE", "The share of signals that are lost, such as 1% (default: 0)"},
    {"signal-to", "one|all", "Wake one worker in turn (the default), or all of them"},
    {"forged-signals", "RATE",
     "Also show what a flood of false signals, such as 100/s, costs if the endpoint asks for no "
     "token"},
});

constexpr auto kStorageSettings = std::to_array<SettingSpec>({
    {"latency", "TIME",
     "How long one call takes, in any form that --processing takes (default: 10ms)"},
    {"throttle", "", "Answer 503 to calls beyond the rates that Azure promises"},
    {"profile", "NAME", "Use the limits and prices of azure (the default) or azure-2011"},
    {"max-message-size", "SIZE", "Allow messages of up to this size, in place of Azure's limit"},
});

void read_profile(const Node& settings, Workload& workload) {
  const Prices prices = read_prices(settings);
  workload.profile = prices.profile;
  workload.queue_gb_month = prices.queue_gb_month;
  workload.blob_gb_month = prices.blob_gb_month;
  settings.read("max-message-size", workload.profile.max_message_size, [](std::string_view text) {
    const std::uint64_t size = parse_size(text);
    if (size < 256 || size > kLargestMessageLimit)
      throw InputError("it is 256 bytes, which a ticket needs, to 16 MiB");
    return size;
  });
}

void read_consumer(const Node& settings, Workload& workload) {
  settings.read("processing", workload.processing, Distribution::parse);
  settings.read("batch", workload.batch, count_parser(1, kLargestBatch));
  settings.read("renew", workload.renew, parse_flag);
  settings.read("visibility-timeout", workload.visibility_timeout, [&](std::string_view text) {
    const Duration timeout = parse_duration(text);
    const Seconds longest{QueueLimits(workload.profile, kNewestVersion).visibility_from(1).highest};
    if (timeout < Seconds{1} || timeout > longest || timeout % Seconds{1} != Duration{0}) {
      throw InputError("it is whole seconds from 1s to " + format_duration(longest));
    }
    return std::chrono::floor<Seconds>(timeout);
  });
}

void read_signals(const Node& settings, Workload& workload) {
  settings.read("channel", workload.channel, [&](std::string_view text) {
    const Channel& channel = choose_row(text, kChannels, "channel");
    if (channel.name == "relay" && !workload.profile.limits_of_2011)
      throw InputError("the relay needs the profile azure-2011");
    return channel;
  });
  settings.read("signal-delay", workload.channel.delay, Distribution::parse);
  settings.read("signal-loss", workload.channel.loss, parse_probability);
  settings.read("signal-to", workload.wake, [](std::string_view text) {
    return choose(text, {"one", "all"}, "choice") == 0 ? Wake::one_worker : Wake::all_workers;
  });
  settings.read("forged-signals", workload.forged_rate, [](std::string_view text) {
    const double rate = parse_rate(text);
    if (rate > 100'000) throw InputError("at most 100,000 a second can be simulated");
    return rate;
  });
}

}  // namespace

std::vector<SettingGroup> workload_settings() {
  return {{"Messages", kTrafficSettings},
          {"Workers", kWorkerSettings},
          {"The functions strategy", kFunctionsSettings},
          {"Scaling", kScalerSettings},
          {"The notify strategy", kSignalSettings},
          {"Storage", kStorageSettings},
          {"Prices", kPriceSettings},
          {kExportHeading, kExportSettings}};
}

Node with_scenario(const Node& flags) {
  Node settings = flags;
  const Node* file = flags.find("scenario");
  if (file == nullptr) return settings;
  if (to_lower(file->text()).ends_with(".json") && flags.find("host-json") == nullptr) {
    settings.children.push_back(
        {.kind = Node::Kind::scalar, .key = "host-json", .scalar = file->text()});
    return settings;
  }
  if (to_lower(file->text()).ends_with(".csv"))
    file->fail("it must be a TOML file or a host.json; give a CSV file with --arrivals");
  Node scenario = Node::from_toml_file(file->text());
  for (Node& child : scenario.children) {
    if (equal_ignoring_case(child.key, "strategies"))
      child.key = "strategy";  // Its items keep their own.
  }
  Words known{"strategy", "state", "p99", "budget",  "steady",
              "program",  "given", "env", "message", "base64"};
  for (const SettingGroup& group : workload_settings())
    for (const SettingSpec& setting : group.settings) known.push_back(setting.name);
  scenario.allow(known);
  for (Node& child : scenario.children) {
    if (&child == scenario.find("queue") && child.kind != Node::Kind::scalar)
      child.key = kQueueTables;
    const bool renamed = &child == scenario.find("workers") || &child == scenario.find("instances");
    const bool replaced =
        renamed ? flags.find("workers") != nullptr || flags.find("instances") != nullptr
                : flags.find(child.key) != nullptr;
    if (!replaced) settings.children.push_back(child);
  }
  return settings;
}

Workload read_workload(const Node& settings) {
  Workload workload{.throttle = settings.flag("throttle"), .states = read_states(settings)};
  read_profile(settings, workload);
  read_queues(settings, workload);
  settings.read("latency", workload.latency, Distribution::parse);
  settings.read("message-size", workload.message_size, [](std::string_view text) {
    const std::uint64_t size = parse_size(text);
    if (size > std::uint64_t{64} << 20) throw InputError("at most 64 MiB can be simulated");
    return size;
  });
  read_consumer(settings, workload);
  read_fleet(settings, workload);
  read_signals(settings, workload);
  settings.read("seed", workload.seed, count_parser<std::uint64_t>(0));
  settings.read("seeds", workload.seeds, count_parser(1, 1000));
  return workload;
}

}  // namespace lazuli::sim
