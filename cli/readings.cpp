// The commands that read from a running server.

#include <fmt/format.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <iostream>

#include "cli/counters_text.hpp"
#include "cli/remote.hpp"
#include "cli/simulation.hpp"
#include "cli/terminal.hpp"
#include "lazuli/search.hpp"

namespace lazuli::cli {
namespace {

namespace json = boost::json;

ExitStatus health(const Node& flags) {
  Remote remote(flags);
  try {
    const std::string answer = remote.fetch("GET", "health");
    print(flags.flag("json") ? answer : "ready\n");
  } catch (const InputError& cause) {
    std::cerr << "lazuli: " << cause.what() << '\n';
    return kCheckFailed;
  }

  return kFine;
}

ExitStatus counters(const Node& flags) {
  http::Fields prices = typed_fields(flags, {"account-kind", "redundancy"});
  if (const std::vector<std::string> own = flags.texts("price"); !own.empty())
    prices.emplace_back("price", fmt::format("{}", fmt::join(own, ";")));
  if (flags.flag("reset")) {
    const std::string answer = Remote(flags).fetch("DELETE", "counters");
    print(flags.flag("json") ? answer : "The counters are back at zero.\n");
    return kFine;
  }
  const std::string answer = Remote(flags).fetch("GET", "counters", prices);
  print(flags.flag("json") ? answer : counters_text(json::parse(answer).as_object()));
  return kFine;
}

/// The time and operation, what that was on, the outcome, and the client.
using HistoryCells = std::array<std::string, 4>;

HistoryCells cells_of(const json::object& call) {
  const auto text = [&](const char* key) {
    return call.contains(key) ? sim::printable(call.at(key).as_string(), 200) : "";
  };
  return {text("time").substr(0, 23) + "Z  " + text("operation"),
          text("resource") + (text("item").empty() ? "" : "/") + text("item"),
          (call.at("empty_poll").as_bool() ? "empty" : text("outcome")) +
              (text("fault").empty() ? "" : " (fault " + text("fault") + ")"),
          text("client")};
}

/// `widths` grows to fit them, so that the lines which follow keep to the same columns.
void print_calls(const json::array& calls, std::array<std::size_t, 3>& widths) {
  constexpr std::size_t kWidestPadded = 60;
  std::vector<HistoryCells> rows;
  for (const json::value& call : calls) {
    const HistoryCells& cells = rows.emplace_back(cells_of(call.as_object()));
    for (std::size_t column = 0; column < widths.size(); ++column)
      widths.at(column) = std::clamp(cells.at(column).size(), widths.at(column), kWidestPadded);
  }
  for (const auto& [start, subject, outcome, client] : rows) {
    print(fmt::format("{:<{}}  {:<{}}  {:<{}}  {}\n", start, widths[0], subject, widths[1], outcome,
                      widths[2], client));
  }
}

ExitStatus history(const Node& flags) {
  Remote remote(flags);
  const bool follow = flags.flag("follow");
  const http::Fields filters = typed_fields(flags, {"operation", "resource", "client", "errors"});
  http::Fields query = filters;
  query.emplace_back("limit", flags.text("limit", "100"));
  if (flags.flag("json")) {
    if (follow) throw InputError("--json prints one document, so it cannot go with --follow");
    print(remote.fetch("GET", "history", query));
    return kFine;
  }
  std::array<std::size_t, 3> widths{};
  do {
    const json::value page = json::parse(remote.fetch("GET", "history", query));
    if (page.at("missed") != 0) print(serialize(page.at("missed")) + " calls were missed\n");
    print_calls(page.at("calls").as_array(), widths);
    query = filters;
    query.insert(query.end(),
                 {{"after", serialize(page.at("next"))}, {"wait", "1m"}, {"limit", "4096"}});
  } while (follow && std::cout);
  return kFine;
}

ExitStatus arrivals(const Node& flags) {
  if (flags.flag("json")) throw InputError("arrivals are given as CSV only");
  print(Remote(flags).fetch("GET", "arrivals", typed_fields(flags, {"queue"})));
  return kFine;
}

ExitStatus wait(const Node& flags) {
  if (flags.find("queue") == nullptr) throw InputError("write it as `lazuli wait QUEUE`");
  const std::string answer =
      Remote(flags).fetch("GET", "wait", typed_fields(flags, {"queue", "timeout"}));
  const bool visible = json::parse(answer).at("visible").as_bool();
  const char* const sentence = visible ? "a message is visible\n" : "no message came\n";
  print(flags.flag("json") ? answer : sentence);
  return visible ? kFine : kCheckFailed;
}

}  // namespace

std::vector<Command> reading_commands() {
  std::vector<Option> counter_options{{"--reset", "", "Set the counters to zero"}};
  add_section(counter_options, "Prices", options_for(kPriceSettings));
  return {
      {.name = "counters",
       .summary = "Count the calls so far, and show what Azure would charge for them",
       .about = "They are counted from the server's start, or from the last --reset.",
       .examples = "lazuli counters\nlazuli counters --reset",
       .options = Remote::with_options(std::move(counter_options)),
       .run = counters},
      {.name = "history",
       .summary = "Show the latest calls, or follow them as they come",
       .about = "Each line has the time, operation, resource, outcome and client. In a GLOB, * "
                "matches any text.",
       .examples = "lazuli history --follow\nlazuli history --errors --resource 'orders*'",
       .options = Remote::with_options(
           {{"--follow,-f", "", "Keep printing calls until Ctrl-C"},
            {"--limit", "N", "How many calls to show (default: 100)"},
            {"--operation", "GLOB", "Only these operations, such as PutMessage"},
            {"--resource", "GLOB", "Only these queues, containers and tables"},
            {"--client", "GLOB", "Only these clients, by the first word of their User-Agent"},
            {"--errors", "", "Only failed calls"}}),
       .run = history},
      {.name = "arrivals",
       .summary = "Print the time at which each message was put",
       .about = "The output is always CSV, which `lazuli compare --arrivals` reads.",
       .usage = "[QUEUE] [OPTIONS]",
       .examples = "lazuli arrivals orders > orders.csv",
       .options = Remote::with_options(
           {{"queue", "QUEUE", "A queue's name, where * matches any text (default: all)"}}),
       .run = arrivals},
      {.name = "wait",
       .summary = "Wait until a queue has a visible message",
       .about = "The message stays in the queue. It exits with 1 if none comes in time.",
       .usage = "QUEUE [OPTIONS]",
       .examples = "lazuli wait orders --timeout 10s",
       .options = Remote::with_options(
           {{"queue", "QUEUE", "The queue's name"},
            {"--timeout", "TIME", "How long to wait in real time, at most 10m (default: 30s)"}}),
       .run = wait},
      {.name = "health",
       .summary = "Check that the server is ready",
       .about = "It exits with 0 if it is, and with 1 if it is not.",
       .examples = "lazuli health",
       .options = Remote::with_options({}),
       .run = health},
  };
}

}  // namespace lazuli::cli
