// The calls that keep tests apart: accounts, reset, and snapshots.

#include <array>

#include "base/background.hpp"
#include "emulator/control/endpoint.hpp"
#include "emulator/rest/pipeline/turns.hpp"

namespace lazuli::control {
namespace {

namespace json = boost::json;

constexpr std::size_t kMaxSnapshots = 100;

json::object describe(const Call& call, const Account& account) {
  return {{"name", account.name()},
          {"default", &account == &call.site.emulator->account()},
          {"connection_string", call.site.connection_string(account)}};
}

void get_accounts(Call& call) {
  call.answer(
      {{"accounts", array_of(call.site.emulator->accounts(call.query.text("account", "*")),
                             [&](const auto& account) { return describe(call, *account); })}});
}

Task<> create_account(Call& call) {
  call.body.allow({"name", "key", "in_memory"});
  if (const Node* named = call.query.find("account");
      named != nullptr && call.body.text("name", named->text()) != named->text())
    throw InputError("the URL and the body name different accounts");
  AccountSetup setup{.name = call.body.text("name", call.query.text("account")),
                     .in_memory = call.body.flag("in_memory")};
  if (const Node* key = call.body.find("key")) setup.keys.push_back({.base64 = key->text()});
  std::shared_ptr<Account> account;
  const std::function<void()> create = [&] { account = call.site.emulator->create_account(setup); };
  co_await call.exchange.offload(create);
  call.answer(describe(call, *account));
}

Task<> drop_account(Call& call) {
  const std::string name = call.query.at("account").text();
  std::shared_ptr<Account> account = call.account();
  const std::function<void()> drop = [&] { call.site.emulator->drop_account(name); };
  co_await call.exchange.offload(drop);
  auto snapshots = call.site.snapshots.extract(account);
  const std::function<void()> free = [&] {
    snapshots = {};
    account.reset();
  };
  co_await call.exchange.offload(free);
  call.answer({{"dropped", name}});
}

Task<> reset_account(Call& call) {
  call.body.allow({});
  const std::shared_ptr<Account> account = call.account();
  Gate& gate = *gate_of(*account);
  const rest::BulkWork reset = [&](const Gate::Pause& pause) { gate.reset(pause); };
  co_await rest::in_bulk(call.exchange, gate, reset);
  call.site.emulator->add_shared_faults(*account);
  call.answer({{"reset", account->name()}});
}

Site::Snapshots& snapshots_of(const Call& call) {
  std::erase_if(call.site.snapshots, [](const auto& entry) { return entry.first.expired(); });
  return call.site.snapshots[call.account()];
}

Site::Snapshots::iterator find_snapshot(const Call& call, const std::string& name) {
  Site::Snapshots& snapshots = snapshots_of(call);
  const auto found = snapshots.find(name);
  if (found == snapshots.end()) throw NotFound("there is no snapshot named '" + name + "'");
  return found;
}

json::object describe_snapshot(const Site::Snapshots::value_type& snapshot) {
  const AccountState& state = *snapshot.second;
  return {{"name", snapshot.first},
          {"queues", state.queues.size()},
          {"messages", state.messages.size()},
          {"containers", std::ranges::count_if(
                             state.containers,
                             [](const ContainerRecord& container) { return !container.deleted; })},
          {"blobs", state.blobs.size()}};
}

std::string snapshot_name(const Call& call) {
  call.body.allow({"name"});
  return call.body.text("name", "default");
}

void get_snapshots(Call& call) {
  call.answer({{"snapshots", array_of(snapshots_of(call), describe_snapshot)}});
}

Task<> take_snapshot(Call& call) {
  const std::string name = snapshot_name(call);
  if (snapshots_of(call).size() >= kMaxSnapshots && !snapshots_of(call).contains(name)) {
    throw InputError("an account has at most 100 snapshots; delete one");
  }
  const std::shared_ptr<Gate> gate = gate_of(*call.account());
  auto state = std::make_shared<AccountState>();
  const rest::BulkWork copy = [&](const Gate::Pause& pause) { *state = gate->snapshot(pause); };
  co_await rest::in_bulk(call.exchange, *gate, copy);
  co_await call.exchange.change_lane(Site::kLane);
  call.answer(describe_snapshot({name, state}));
  dispose_later(std::exchange(snapshots_of(call)[name], std::move(state)));
}

void delete_snapshot(Call& call) {
  const auto snapshot = find_snapshot(call, call.query.text("name", "default"));
  dispose_later(std::move(snapshots_of(call).extract(snapshot).mapped()));
  call.answer({{"removed", 1}});
}

Task<> restore(Call& call) {
  const Site::Snapshots::value_type snapshot = *find_snapshot(call, snapshot_name(call));
  const std::shared_ptr<Gate> gate = gate_of(*call.account());
  const rest::BulkWork put_back = [&](const Gate::Pause& pause) {
    gate->restore(pause, *snapshot.second);
  };
  co_await rest::in_bulk(call.exchange, *gate, put_back);
  call.answer(describe_snapshot(snapshot));
}

constexpr auto kAccountEndpoints = std::to_array<Endpoint>({
    {"GET", "accounts", "", at_once<get_accounts>},
    {"POST", "accounts", "", create_account},
    {"DELETE", "accounts", "", drop_account},
    {"POST", "reset", "", reset_account},
    {"GET", "snapshots", "", at_once<get_snapshots>},
    {"POST", "snapshots", "", take_snapshot},
    {"DELETE", "snapshots", "name", at_once<delete_snapshot>},
    {"POST", "restore", "", restore},
});

}  // namespace

std::span<const Endpoint> account_endpoints() { return kAccountEndpoints; }

}  // namespace lazuli::control
