#include <fmt/core.h>
#include <sys/resource.h>

#include <csignal>

#include "cli/command.hpp"
#include "cli/counters_text.hpp"
#include "cli/terminal.hpp"
#include "emulator/control/counters_json.hpp"
#include "emulator/control/seed.hpp"
#include "emulator/control/text_table.hpp"
#include "emulator/server/server.hpp"

namespace lazuli::cli {
namespace {

EmulatorOptions emulator_options(const Node& flags) {
  EmulatorOptions options;
  flags.read("profile", options.profile,
             [](std::string_view text) { return choose_row(text, kProfiles, "profile"); });
  flags.read("max-message-size", options.max_message_size, parse_size);
  if (!flags.flag("in-memory")) {
    options.location = flags.text("location", ".");
  } else if (flags.find("location") != nullptr) {
    throw InputError("--in-memory keeps no data, so it cannot go with --location");
  }
  return options;
}

ServerOptions server_options(const Node& flags) {
  ServerOptions options{
      .blob_port = 10'000, .queue_port = 10'001, .control_token = flags.text("control-token")};
  flags.read("host", options.blob_host);
  flags.read("host", options.queue_host);
  flags.read("blob-host", options.blob_host);
  flags.read("queue-host", options.queue_host);
  flags.read("blob-port", options.blob_port, count_parser<std::uint16_t>(0, 65'535));
  flags.read("queue-port", options.queue_port, count_parser<std::uint16_t>(0, 65'535));
  if (!flags.flag("silent")) options.access_log = print;
  return options;
}

std::string greeting(Emulator& emulator, const Server& server, const Node& flags) {
  std::string text = fmt::format(
      "Lazuli Blob service is successfully listening at {}\nLazuli Queue service is successfully "
      "listening at {}\n",
      server.blob_url(), server.queue_url());
  if (flags.find("table-host") != nullptr || flags.find("table-port") != nullptr) {
    text += "Lazuli has no Table service; its options are ignored.\n";
  }
  const std::string& token = server.control_token();
  const auto folder = emulator.data_folder();
  // Only the published key is fit for a log.
  const bool public_key = emulator.account().keys().all().front().base64 == kDevelopmentKey;
  text += fmt::format(
      "Connection string: {}\nDashboard: {}/_lazuli/{}\nData: {}\n",
      public_key ? server.connection_string() : "see `lazuli accounts`", server.queue_url(),
      token.empty() || flags.find("control-token") != nullptr ? "" : "?token=" + token,
      folder ? folder->string() : "in memory only");
  for (const auto& account : emulator.accounts()) {
    const ClockReading clock = account->clock();
    const Duration offset = clock.now - real_now();
    if (clock.frozen) {
      text +=
          fmt::format("The clock of {} is frozen at {}.\n", account->name(), http_date(clock.now));
    } else if (std::chrono::abs(offset) >= Seconds{1}) {
      text += fmt::format("The clock of {} is {} {} real time.\n", account->name(),
                          duration_text(std::chrono::abs(offset)),
                          offset > Duration{0} ? "ahead of" : "behind");
    }
  }
  return text;
}

// Each connection takes a descriptor and each stored account two; the usual 1,024 are soon gone.
void allow_many_descriptors() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

ExitStatus serve(const Node& flags) {
  // Blocked before any thread starts, so that only `sigwait` sees them. A closed pipe or a file at
  // its size limit then shows as a failed write.
  sigset_t stop_signals{};
  sigemptyset(&stop_signals);
  for (const int signal : {SIGINT, SIGTERM}) sigaddset(&stop_signals, signal);
  sigset_t blocked = stop_signals;
  for (const int signal : {SIGPIPE, SIGXFSZ}) sigaddset(&blocked, signal);
  pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
  allow_many_descriptors();

  const ServerOptions options = server_options(flags);
  Emulator emulator(emulator_options(flags));
  for (const std::string& file : flags.texts("seed-file")) seed(emulator, file);
  {
    const Server server(emulator, options);
    print(greeting(emulator, server, flags));
    int signal = 0;
    sigwait(&stop_signals, &signal);
  }
  for (const auto& account : emulator.accounts()) {
    const Counters counters = account->counters();
    if (counters.requests == 0 && account.get() != &emulator.account()) continue;
    print(fmt::format("\nTransactions of {}\n{}", account->name(),
                      counters_text(control::to_json(counters, account->profile()))));
  }
  return kFine;
}

}  // namespace

Command serve_command() {
  return {.name = "serve",
          .summary = "Run the emulator: Blob on port 10000, Queue and the dashboard on 10001",
          .examples =
              "lazuli serve\nlazuli serve --in-memory --silent --seed-file seed.toml\n"
              "lazuli serve --profile azure-2011 --blob-port 0 --queue-port 0",
          .options = {{"--host", "ADDRESS", "Where both services listen (127.0.0.1)"},
                      {"--blob-host,--blobHost", "ADDRESS", "Where the Blob service listens"},
                      {"--queue-host,--queueHost", "ADDRESS", "Where the Queue service listens"},
                      {"--blob-port,--blobPort", "PORT", "0 picks a free one (10000)"},
                      {"--queue-port,--queuePort", "PORT", "0 picks a free one (10001)"},
                      {"--location,-l", "FOLDER",
                       "Keep the data in FOLDER/lazuli-data (the current folder)"},
                      {"--in-memory,--inMemoryPersistence", "", "Keep no data on disk"},
                      {"--seed-file,--seed", "FILE",
                       "Make the accounts, queues, blobs and faults in a TOML file", true},
                      {"--profile", "NAME", "Limits and prices: azure (default) or azure-2011"},
                      {"--max-message-size", "SIZE", "Replace the message limit, such as 8KiB"},
                      {"--control-token", "TOKEN",
                       "Guard the control API; off loopback one is made up"},
                      {"--silent,-s", "", "Write no access log"},
                      {"--table-host,--tableHost", "ADDRESS", "Ignored: there is no Table service"},
                      {"--table-port,--tablePort", "PORT", "Ignored likewise"}},
          .run = serve};
}

}  // namespace lazuli::cli
