#include "sim/programs/scenario.hpp"

#include <algorithm>
#include <array>

#include "base/http/client.hpp"
#include "base/text/text.hpp"
#include "emulator/control/seed.hpp"
#include "emulator/core/names.hpp"

namespace lazuli::sim {
namespace {

std::vector<std::string> resource_names(const Node& table, std::string_view key) {
  for (const Node& name : table.items(key)) {
    if (!check_resource_name(name.text()))
      name.fail("'" + name.text() + "' is not 3 to 63 lower-case letters, digits and dashes");
  }
  return table.texts(key);
}

std::string plain_name(const Node& table, const std::string& fallback) {
  std::string name = table.text("name", fallback);
  const auto is_plain = [](char letter) {
    return is_digit(letter) || is_lower(to_lower(letter)) || letter == '-' || letter == '_';
  };
  if (name.empty() || !std::ranges::all_of(name, is_plain))
    table.at("name").fail("a name has letters, digits, - and _");
  if (name.ends_with("-spare")) table.at("name").fail("names that end in -spare are Lazuli's own");
  return name;
}

void read_services(const Node& root, ProgramScenario& scenario) {
  for (const Node& table : root.items("service")) {
    table.allow({"name", "status", "body", "command", "url", "idempotency_header"});
    ServiceSpec service{.name = plain_name(table, ""),
                        .url = table.text("url"),
                        .idempotency_header = table.text("idempotency_header")};
    if (std::ranges::count(scenario.services, service.name, &ServiceSpec::name) != 0)
      table.fail("two services are named '" + service.name + "'");
    table.read("status", service.status, count_parser<int>(200, 599));
    table.read("body", service.body);
    if (const Node* url = table.find("url")) std::ignore = url->as(http::Location::parse);
    if (const Node* command = table.find("command"))
      service.command = read_launch(*command, scenario.folder);
    const bool answers = table.find("status") != nullptr || table.find("body") != nullptr;
    if (std::ranges::count(std::array{answers, service.command.has_value(), !service.url.empty()},
                           true) > 1)
      table.fail("give only one of an answer, a command and a url");
    scenario.services.push_back(std::move(service));
  }
}

void read_outside_outcomes(const Node& table, ProgramScenario& scenario) {
  Expectations& expect = scenario.expect;
  for (const Node& calls : table.items("calls")) {
    const auto [service, path] = cut(calls.text(), '/');
    if (std::ranges::count(scenario.services, service, &ServiceSpec::name) == 0)
      calls.fail("there is no [[service]] named '" + std::string(service) + "'");
    expect.reach_calls.push_back(std::string(service) + "/" +
                                 std::string(path.empty() ? "*" : path));
  }
  const Node* outputs = table.find("outputs");
  if (outputs == nullptr) return;
  if (outputs->kind != Node::Kind::table) outputs->fail("write it as { JOB = \"TEXT\" }");
  for (const Node& job : outputs->children) {
    if (std::ranges::count(expect.jobs, job.key) == 0) job.fail("this is not one of the jobs");
    for (const Node& output : job.items()) {
      if (output.text().empty() || !expect.outputs.emplace(output.text(), job.key).second)
        output.fail("each job needs a text of its own");
    }
  }
}

std::map<std::string, std::string> placeholders_of(const Surroundings& surroundings) {
  std::map<std::string, std::string> values{
      {"account.connection_string", surroundings.connection_string},
      {"run.dir", surroundings.run_folder}};
  for (const std::string_view setting : split_list(surroundings.connection_string, ';')) {
    const auto [key, value] = cut(setting, '=');
    constexpr std::string_view kAccount = "Account";
    if (key.starts_with(kAccount))
      values["account." + to_lower(key.substr(kAccount.size()))] = value;
    if (key.ends_with("Endpoint"))
      values["account." + to_lower(key.substr(0, key.rfind('E'))) + "_endpoint"] = value;
  }
  for (const auto& [name, url] : surroundings.services) values["service." + name] = url;
  return values;
}

/// Other braces, such as JSON's, stay as they are.
std::string filled_in(std::string_view text, const std::map<std::string, std::string>& values) {
  std::string filled;
  for (; text.find('{') != std::string_view::npos;) {
    const auto [before, rest] = cut(text, '{');
    const auto [name, after] = cut(rest, '}');
    const auto value = values.find(std::string(name));
    const std::string_view family = cut(name, '.').first;
    if (value == values.end() && (family == "account" || family == "service" || family == "run")) {
      Words known;
      for (const auto& each : values) known.push_back(each.first);
      throw InputError("{" + std::string(name) + "} stands for nothing; " + suggest(name, known));
    }
    filled.append(before).append(value == values.end() ? "{" : value->second);
    text = value == values.end() ? rest : after;
  }
  return filled.append(text);
}

/// The shell would wait in front of a plain call of Python, which then could not be copied.
Launch without_shell(Launch launch) {
  std::string& line = launch.command.back();
  const bool is_plain = launch.command == std::vector<std::string>{"/bin/sh", "-c", line} &&
                        line.find_first_of(";&|(\n") == std::string::npos;
  const std::string_view program = cut(line, ' ').first;
  if (is_plain && program.find("python") != std::string_view::npos &&
      program.find('=') == std::string_view::npos)
    line.insert(0, "exec ");
  return launch;
}

void read_programs(const Node& root, ProgramScenario& scenario) {
  for (const Node& table : root.items("program")) {
    table.allow({"name", "command", "count", "once"});
    const std::string name =
        plain_name(table, "program" + std::to_string(scenario.programs.size() + 1));
    std::int64_t count = 1;
    table.read("count", count, count_parser(1, 16));
    for (std::int64_t number = 1; number <= count; ++number) {
      const std::string full = count == 1 ? name : name + "-" + std::to_string(number);
      if (std::ranges::count(scenario.programs, full, &ProgramSpec::name) != 0)
        table.fail("two programs are named '" + full + "'");
      scenario.programs.push_back(
          {.name = full,
           .launch = without_shell(read_launch(table.at("command"), scenario.folder)),
           .once = table.flag("once")});
    }
  }
}

void read_expectations(const Node& table, ProgramScenario& scenario) {
  table.allow({"reach", "blobs", "empty", "poison", "jobs", "check", "looping_after", "tables",
               "calls", "outputs", "partial_blobs", "keeps_running", "calls_may_repeat",
               "results_may_differ"});
  Expectations& expect = scenario.expect;
  expect.reach_queues = resource_names(table, "reach");
  expect.empty_containers = resource_names(table, "empty");
  expect.poison_queues = resource_names(table, "poison");
  for (const Node& blobs : table.items("blobs")) {
    const auto [container, name] = cut(blobs.text(), '/');
    if (!check_resource_name(container)) blobs.fail("write a container's name, or CONTAINER/GLOB");
    expect.reach_blobs.push_back(std::string(container) + "/" +
                                 std::string(name.empty() ? "*" : name));
  }
  if (table.find("jobs") != nullptr) expect.jobs = table.texts("jobs");
  expect.reach_tables = table.texts("tables");
  expect.empty_blobs_count = table.flag("partial_blobs");
  expect.calls_may_repeat = table.flag("calls_may_repeat");
  expect.results_may_differ = table.flag("results_may_differ");
  if (table.find("keeps_running") != nullptr) scenario.keeps_running = table.flag("keeps_running");
  read_outside_outcomes(table, scenario);
  table.read("looping_after", expect.looping_after, count_parser(2, 1000));
  if (const Node* check = table.find("check"))
    scenario.check = read_launch(*check, scenario.folder);
  expect.needs_outcome = !expect.reach_queues.empty() || !expect.reach_blobs.empty() ||
                         !expect.reach_tables.empty() || !expect.reach_calls.empty();
  if (!expect.needs_outcome && !scenario.check && expect.empty_containers.empty())
    table.fail("expect something: reach, blobs, tables, calls, empty or check");
  if (expect.needs_outcome && expect.jobs.empty())
    table.fail("there is no work to follow: give messages, or list their texts as jobs");
  if (std::ranges::count(expect.jobs, "") != 0) table.fail("an empty text cannot be followed");
}

}  // namespace

Launch read_launch(const Node& command, const std::filesystem::path& folder) {
  Launch launch{.folder = folder};
  if (command.kind == Node::Kind::scalar) launch.command = {"/bin/sh", "-c"};
  for (const Node& word : command.items()) launch.command.push_back(word.text());
  if (launch.command.empty()) command.fail("the command is empty");
  return launch;
}

std::vector<Node> read_given(const Node& root) {
  std::vector<Node> given;
  for (const Node& table : root.items("given")) {
    const std::array<Words, 3> kinds{Words{"queue", "messages", "base64", "metadata"},
                                     Words{"container", "blobs", "folder", "metadata"},
                                     Words{"table", "entities"}};
    Words keys;
    for (const Words& kind : kinds) keys.insert(keys.end(), kind.begin(), kind.end());
    table.allow(keys);
    const auto is_named = [&](const Words& kind) { return table.find(kind.front()) != nullptr; };
    if (std::ranges::count_if(kinds, is_named) != 1)
      table.fail("name either a queue, a container or a table");
    table.allow(*std::ranges::find_if(kinds, is_named));
    const auto same_queue = [&](const Node& other) {
      return other.text("queue") == table.text("queue");
    };
    if (table.find("queue") != nullptr && std::ranges::any_of(given, same_queue))
      table.at("queue").fail("this queue is given twice");
    given.push_back(table);
  }
  return given;
}

void seed_given(Account& account, const std::vector<Node>& given,
                const std::filesystem::path& folder) {
  for (const Node& settings : given) {
    if (const Node* queue = settings.find("queue")) seed_queue(account, queue->text(), settings);
    if (const Node* table = settings.find("table")) seed_table(account, table->text(), settings);
    if (const Node* container = settings.find("container"))
      seed_container(account, container->text(), settings, folder);
  }
}

std::map<std::string, std::string> environment_for(const Node& table,
                                                   const Surroundings& surroundings) {
  const std::map<std::string, std::string> values = placeholders_of(surroundings);
  std::map<std::string, std::string> variables;
  for (const Node& variable : table.children) {
    variables[variable.key] =
        variable.as([&](std::string_view text) { return filled_in(text, values); });
  }
  return variables;
}

ProgramScenario ProgramScenario::read(const std::filesystem::path& file,
                                      const std::vector<std::string>& command) {
  const Node root = Node::from_toml_file(file);
  root.allow({"given", "program", "expect", "settle", "timeout", "profile", "max_message_size",
              "service", "env", "set_up", "grace", "spare", "fresh_starts"});
  ProgramScenario scenario{.folder = file.parent_path()};
  scenario.given = read_given(root);
  for (const Node& table : scenario.given) {
    for (const std::string& text : table.texts("messages")) scenario.expect.jobs.push_back(text);
  }
  read_services(root, scenario);
  read_expectations(root.at("expect"), scenario);
  read_programs(root, scenario);
  // It comes last, so that the helpers which it needs have started.
  if (!command.empty()) {
    if (std::ranges::count(scenario.programs, "worker", &ProgramSpec::name) != 0)
      root.at("program").fail("two programs are named 'worker', the one after -- included");
    scenario.programs.push_back({.name = "worker", .launch = {.command = command}});
  }
  if (const Node* variables = root.find("env")) {
    if (variables->kind != Node::Kind::table) variables->fail("write it as a table, [env]");
    scenario.environment = *variables;
  }
  if (const Node* set_up = root.find("set_up"))
    scenario.set_up = read_launch(*set_up, scenario.folder);
  if (root.find("spare") != nullptr) scenario.has_spare = root.flag("spare");
  scenario.fresh_starts = root.flag("fresh_starts");
  root.read("grace", scenario.grace, parse_duration);
  if (scenario.programs.empty())
    throw InputError("name the program after --, or in a [[program]] table of " + file.string());
  root.read("settle", scenario.settle, parse_duration);
  root.read("timeout", scenario.timeout, parse_duration);
  root.read("profile", scenario.profile,
            [](std::string_view text) { return choose_row(text, kProfiles, "profile"); });
  root.read("max_message_size", scenario.profile.max_message_size, parse_size);
  return scenario;
}

void ProgramScenario::prepare(Account& account) const {
  seed_given(account, given, folder);
  for (const std::string& table : expect.reach_tables) seed_table(account, table, {});
  for (const std::string& queue : expect.reach_queues) seed_queue(account, queue, {});
  for (const std::string& queue : expect.poison_queues) seed_queue(account, queue, {});
  for (const std::string& container : expect.empty_containers)
    seed_container(account, container, {}, {});
  for (const std::string& glob : expect.reach_blobs)
    seed_container(account, std::string(cut(glob, '/').first), {}, {});
}

}  // namespace lazuli::sim
