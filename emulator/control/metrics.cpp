#include "emulator/control/metrics.hpp"

#include <fmt/core.h>

#include <array>

namespace lazuli::control {
namespace {

struct Metric {
  std::string_view name;
  std::string_view help;
  /// Null for the cost.
  std::uint64_t Tally::* field;
};

constexpr auto kMetrics = std::to_array<Metric>({
    {"requests", "Storage requests.", &Tally::requests},
    {"transactions", "Requests that Azure bills.", &Tally::transactions},
    {"empty_polls", "Gets and peeks that found no message.", &Tally::empty_polls},
    {"redeliveries", "Messages delivered for the second time or more.", &Tally::redeliveries},
    {"repeated_puts", "Puts that a retry repeated.", &Tally::repeated_puts},
    {"received_bytes", "Message text and blob content taken in.", &Tally::bytes_in},
    {"sent_bytes", "Message text and blob content given out.", &Tally::bytes_out},
    {"cost_usd", "What the transactions would cost.", nullptr},
});

}  // namespace

// Every label is a checked name or an error code, so none needs escaping.
std::string metrics_text(const std::vector<std::shared_ptr<Account>>& accounts) {
  std::vector<std::pair<std::string, Tally>> series;
  for (const auto& account : accounts) {
    for (const CounterRow& row : account->counters().rows) {
      const OperationInfo& operation = info(row.operation);
      series.emplace_back(
          fmt::format(
              R"(account="{}",operation="{}",billing_class="{}",resource="{}",outcome="{}")",
              account->name(), operation.name, name_of(operation.billing), row.resource,
              row.outcome),
          row.tally);
    }
  }
  std::string text;
  for (const Metric& metric : kMetrics) {
    text += fmt::format("# HELP lazuli_{0}_total {1}\n# TYPE lazuli_{0}_total counter\n",
                        metric.name, metric.help);
    for (const auto& [labels, tally] : series) {
      const double value =
          metric.field == nullptr ? tally.cost_usd() : static_cast<double>(tally.*metric.field);
      if (value != 0) text += fmt::format("lazuli_{}_total{{{}}} {}\n", metric.name, labels, value);
    }
  }
  return text;
}

}  // namespace lazuli::control
