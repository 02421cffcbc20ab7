#include "emulator/account/counters.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text/quantity.hpp"
#include "base/text/same_name.hpp"
#include "base/text/text.hpp"
#include "base/text/text_table.hpp"
#include "emulator/core/names.hpp"

namespace lazuli {
namespace {

// Azure bills what it authenticated, unless the failure is its own. A preflight carries no
// credentials and is billed only when it succeeds.
bool is_billed(Operation operation, const Error* error, bool authenticated) {
  if (error == nullptr) return true;
  return authenticated && error->status < 500 && !is_preflight(operation);
}

bool is_valid_name(Operation operation, std::string_view name) {
  if (info(operation).service() != Service::table) return check_container_name(name).ok();
  return name.size() <= kMaxResourceName && std::ranges::all_of(name, [](char letter) {
           return is_digit(letter) || is_lower(to_lower(letter));
         });
}

std::size_t class_of(Operation operation) {
  return static_cast<std::size_t>(info(operation).billing);
}

/// Costs are left to `apply_prices`.
inline void add_call(Tally& tally, const Usage& usage, bool billed) {
  ++tally.requests;
  tally.transactions += billed ? 1 : 0;
  if (usage.empty_poll) {
    ++tally.empty_polls;
    return;
  }
  tally.redeliveries += usage.redeliveries;
  tally.repeated_puts += usage.repeated_put ? 1 : 0;
  tally.bytes_in += usage.bytes_in;
  tally.bytes_out += usage.bytes_out;
}

NanoDollars cost_of(const TransactionsByClass& transactions, const Profile& profile) {
  NanoDollars cost = 0;
  for (std::size_t index = 0; index < transactions.size(); ++index)
    cost += static_cast<NanoDollars>(transactions.at(index)) * profile.prices.at(index);
  return cost;
}

}  // namespace

std::string CounterRow::place() const {
  return fmt::format("{}/{}",
                     logged_service.empty() ? name_of(info(operation).service()) : logged_service,
                     resource);
}

void Counters::apply_prices(const Profile& profile) {
  cost = 0;
  for (CounterRow& row : rows) {
    row.tally.cost =
        static_cast<NanoDollars>(row.tally.transactions) * profile.price(row.operation);
    cost += row.tally.cost;
  }
  for (const auto& [name, counts] : client_transactions)
    clients[name].cost = cost_of(counts, profile);
  recent_cost = cost_of(recent, profile);
}

Tally Counters::of(Operation operation) const {
  Tally sum;
  for (const CounterRow& row : rows) {
    if (row.operation == operation) sum += row.tally;
  }
  return sum;
}

Tally Counters::of(std::string_view resource) const {
  Tally sum;
  for (const CounterRow& row : rows) {
    if (row.resource == resource) sum += row.tally;
  }
  return sum;
}

std::optional<double> Counters::monthly_cost_usd() const {
  if (window < Seconds{1}) return std::nullopt;
  return to_dollars(recent_cost) * to_seconds(kMonth) / to_seconds(window);
}

std::vector<std::string> Counters::hints() const {
  std::vector<std::string> hints;
  const std::uint64_t polls =
      of(Operation::get_messages).requests + of(Operation::peek_messages).requests;
  if (polls >= 10 && 2 * empty_polls >= polls) {
    hints.push_back(fmt::format(
        "{}% of {} polls found no message; `lazuli compare` prices other ways of polling.",
        100 * empty_polls / polls, count_text(static_cast<double>(polls))));
  }
  if (redeliveries != 0) {
    hints.push_back(fmt::format(
        "Messages delivered again: {}. A worker failed, or outlasted its visibility timeout.",
        redeliveries));
  }
  if (repeated_puts != 0) {
    hints.push_back(
        fmt::format("Puts that a retry repeated: {}. Their consumers see each such message twice.",
                    repeated_puts));
  }
  return hints;
}

CounterRow& Meter::row_for(const CallFacts& call) {
  const Operation operation = call.head.operation;
  const std::string_view resource = call.head.resource;
  if (latest_ == nullptr || !same_name(latest_->first, resource)) {
    auto found = rows_.find(resource);
    if (found == rows_.end()) {
      const bool named =
          resource.empty() || (rows_.size() < kMaxResources && is_valid_name(operation, resource));
      found = rows_.try_emplace(std::string(named ? resource : kOthers)).first;
    }
    latest_ = &*found;
  }
  // Rows of successes keep an empty outcome until they are read: it is quicker to compare.
  const std::string_view outcome = call.error == nullptr ? std::string_view() : call.error->code;
  for (CounterRow& row : latest_->second) {
    if (row.operation == operation && row.outcome == outcome) return row;
  }
  return latest_->second.emplace_back(CounterRow{.operation = operation,
                                                 .resource = {},
                                                 .outcome = std::string(outcome),
                                                 .tally = {},
                                                 .first = call.time - jumps_});
}

[[gnu::always_inline]] inline void Meter::count_in(CounterRow& row, const CallFacts& call,
                                                   bool billed) {
  add_call(row.tally, call.usage, billed);
  row.last = call.time - jumps_;
  if (window_ == Window::latest_stretch || !call.head.client.empty())
    count_pace_and_client(call, billed);
}

void Meter::count(const CallFacts& call) {
  if (call.error == nullptr && latest_success_ != nullptr &&
      latest_success_->operation == call.head.operation &&
      same_name(latest_->first, call.head.resource)) {
    count_in(*latest_success_, call, true);
  } else {
    count_any(call);
  }
}

[[gnu::noinline]] void Meter::count_any(const CallFacts& call) {
  CounterRow& row = row_for(call);
  latest_success_ = call.error == nullptr ? &row : nullptr;
  count_in(row, call, is_billed(call.head.operation, call.error, call.authenticated));
}

void Meter::count_pace_and_client(const CallFacts& call, bool billed) {
  if (window_ == Window::latest_stretch && billed)
    pace_.count(call.time - jumps_, info(call.head.operation).billing);
  const std::string_view name = call.head.client;
  if (name.empty()) return;
  auto found = clients_.find(name);
  if (found == clients_.end())
    found = clients_.try_emplace(std::string(clients_.size() < kMaxClients ? name : kOthers)).first;
  add_call(found->second.tally, call.usage, billed);
  if (billed) ++found->second.transactions.at(class_of(call.head.operation));
}

bool Meter::seen_before(std::size_t put_mark) {
  recent_puts_.resize(16'384);
  return std::exchange(recent_puts_[put_mark % recent_puts_.size()], put_mark) == put_mark;
}

void Meter::reset(Time now) {
  *this = Meter(*profile_, window_);
  since_ = now;
}

Counters Meter::read(Time now) const {
  Counters counters;
  for (const auto& [name, client] : clients_) {
    counters.clients[name] = client.tally;
    counters.client_transactions[name] = client.transactions;
  }
  counters.elapsed = std::max(now - since_, Duration{0});
  for (const auto& [resource, rows] : rows_) {
    for (CounterRow row : rows) {
      row.resource = resource;
      if (row.outcome.empty()) row.outcome = kSuccess;
      counters += row.tally;
      counters.rows.push_back(std::move(row));
    }
  }
  if (window_ == Window::latest_stretch) {
    pace_.read(counters);
  } else {
    counters.window = counters.elapsed;
    for (const CounterRow& row : counters.rows)
      counters.recent.at(class_of(row.operation)) += row.tally.transactions;
  }
  counters.apply_prices(*profile_);
  return counters;
}

}  // namespace lazuli
