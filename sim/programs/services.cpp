#include "sim/programs/services.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <thread>

#include "base/http/client.hpp"
#include "base/http/url.hpp"
#include "base/os/port.hpp"
#include "base/text/text.hpp"
#include "sim/programs/output.hpp"

namespace lazuli::sim {
namespace {

using Link = Disturbance::Link;

constexpr const char* kLoopback = "127.0.0.1";
constexpr std::uint64_t kLargestBody = std::uint64_t{64} << 20;

/// Those that belong to one connection, and are not passed on.
bool is_of_the_hop(std::string_view header) {
  constexpr std::array kNames{"connection", "content-length",    "expect", "host",
                              "keep-alive", "transfer-encoding", "upgrade"};
  return std::ranges::any_of(kNames,
                             [&](const char* name) { return equal_ignoring_case(header, name); });
}

Entry entry_of(const http::Request& request, const std::string& call, const ServiceSpec& service) {
  Entry entry;
  entry.kind = Entry::Kind::request;
  const bool is_form =
      request.header("content-type").starts_with("application/x-www-form-urlencoded");
  entry.subjects.push_back(
      {.name = call,
       .text = is_form ? http::form_decode(request.body).value_or(request.body) : request.body});
  for (const auto& [name, value] : request.headers) {
    if (equal_ignoring_case(name, service.idempotency_header) ||
        to_lower(name).find("idempotency") != std::string::npos)
      entry.note = value;
  }
  return entry;
}

}  // namespace

Services::Services(const ProgramScenario& scenario, World& world,
                   const std::vector<std::string>& programs)
    : scenario_(&scenario), world_(&world) {
  if (scenario.services.empty()) return;
  http::HttpServer& server = server_.emplace();
  for (const ServiceSpec& service : scenario.services) {
    upstreams_[service.name] = service.url;
    for (std::size_t place = 0; place <= programs.size(); ++place) {
      const std::string program = place == programs.size() ? "" : programs[place];
      const std::uint16_t port = world.addresses().port_of(service.name + " for " + program);
      const http::Address address = server.listen(kLoopback, port, "the service " + service.name,
                                                  [this, &service, program](http::Exchange& each) {
                                                    return serve(each, service, program);
                                                  });
      urls_[program][service.name] = address.url();
    }
  }
  world.adopt_server([&server] { return server.catch_up(); });
  server.start();
}

std::map<std::string, std::string> Services::urls_for(const std::string& program) const {
  return urls_.contains(program) ? urls_.at(program) : std::map<std::string, std::string>{};
}

void Services::start_mocks(const std::function<Launch(Launch)>& equip,
                           const std::function<void()>& check_in) {
  for (const ServiceSpec& service : scenario_->services) {
    if (!service.command) continue;
    const ReservedPort port;
    Launch launch = equip(*service.command);
    launch.environment["PORT"] = std::to_string(port.number());
    upstreams_[service.name] = fmt::format("http://{}:{}", kLoopback, port.number());
    Child& mock = mocks_.emplace_back(launch);
    const auto deadline = std::chrono::steady_clock::now() + scenario_->timeout;
    for (; !port.is_listened_on(); std::this_thread::sleep_for(std::chrono::milliseconds{3})) {
      check_in();
      if (mock.poll() || std::chrono::steady_clock::now() > deadline) {
        throw InputError(fmt::format("the command of {} does not listen on 127.0.0.1:$PORT. {}",
                                     service.name, ending_of(mock.output())));
      }
    }
  }
}

void Services::answer(http::Exchange& exchange, const ServiceSpec& service) const {
  http::Response& response = exchange.response;
  const std::string& upstream = upstreams_.at(service.name);
  if (upstream.empty()) {
    response.status = service.status;
    response.body = service.body;
    const bool is_json = service.body.starts_with('{') || service.body.starts_with('[');
    response.add("Content-Type", is_json ? "application/json" : "text/plain; charset=utf-8");
    return;
  }
  const http::Request& request = exchange.request;
  http::ClientRequest onward{.method = std::string(request.method),
                             .location = http::Location::parse(upstream),
                             .body = request.body,
                             .timeout = scenario_->timeout};
  std::string& target = onward.location.target;
  target = target.substr(0, target.find_last_not_of('/') + 1) + std::string(request.target);
  for (const auto& [name, value] : request.headers) {
    if (!is_of_the_hop(name)) onward.headers.emplace_back(name, value);
  }
  const http::ClientResponse reply = http::HttpClient().fetch(std::move(onward));
  response.status = reply.status == 0 ? 502 : reply.status;
  response.body = reply.body;
  for (const auto& [name, value] : reply.headers) {
    if (!is_of_the_hop(name)) response.add(name, value);
  }
}

Task<> Services::serve(http::Exchange& exchange, const ServiceSpec& service, std::string program) {
  const http::Request& request = exchange.request;
  http::Response& response = exchange.response;
  const http::BodyState body = co_await exchange.read_body(kLargestBody);
  if (!request.malformed.empty() || body != http::BodyState::complete) {
    response.status = 400;
    co_return;
  }
  if (const std::string_view caller = world_->client_at(request.peer); !caller.empty())
    program = caller;
  const std::string target(request.target);
  const HeldCall call{
      .program = program,
      .is_outside = true,
      .resource = service.name,
      .item = fmt::format("{} {}", request.method, http::percent_decode(target).value_or(target))};
  if (!program.empty()) {
    world_->hold(call);
    co_await exchange.wait(kLongestHold, &call.latch->bell);
  }
  const Disturbance& disturbance = call.latch->disturbance;
  response.impairment.dropped = disturbance.link != Link::intact;
  if (disturbance.instead) response.status = disturbance.instead->status;
  if (disturbance.instead || disturbance.link == Link::drop_request) co_return;
  const std::function<void()> work = [&] { answer(exchange, service); };
  co_await exchange.offload(work);
  if (program.empty()) co_return;
  Entry entry = entry_of(request, call.item, service);
  entry.caller = program;
  entry.resource = service.name;
  if (response.status >= 300) entry.error = "status " + std::to_string(response.status);
  const std::scoped_lock lock(mutex_);
  records_.push_back(std::move(entry));
}

std::vector<Entry> Services::take_records() {
  for (Child& mock : mocks_) mock.poll();  // It must not run out of room to print.
  const std::scoped_lock lock(mutex_);
  for (Entry& entry : records_) entry.time = world_->now();
  return std::exchange(records_, {});
}

}  // namespace lazuli::sim
