#include "cli/simulation.hpp"
#include "sim/compare/scenario.hpp"
#include "sim/report/costs.hpp"

namespace lazuli::cli {
namespace {

ExitStatus compare(const Node& flags) {
  check_output(flags);
  const Node settings = sim::with_scenario(flags);
  sim::Comparison comparison{.workload = sim::read_workload(settings)};
  std::vector<Strategy> strategies;
  for (const Node& strategy : settings.items("strategy"))
    strategies.push_back(strategy.as(Strategy::parse));
  if (strategies.empty()) {
    for (const char* usual :
         {"fixed:1s", "linear:1s,10s", "exponential:100ms,30s", "functions", "notify:1m"})
      strategies.push_back(Strategy::parse(usual));
  }
  const sim::Execution execution = execution_of(flags);
  if (flags.flag("break-even"))
    comparison.break_even = sim::find_break_even(comparison.workload, strategies, execution);
  comparison.outcomes = sim::compare(comparison.workload, strategies, execution);
  write_output(flags, {.text = [&] { return comparison_text(comparison); },
                       .json = [&] { return comparison_json(comparison); },
                       .csv_key = "results",
                       .page = [&] { return comparison_page(comparison); }});
  return kFine;
}

}  // namespace

Command compare_command() {
  return {
      .name = "compare",
      .summary = "Price ways of consuming a queue, on the same arrivals",
      .examples =
          "lazuli compare --workers 4 --arrivals poisson:6/h\n"
          "lazuli compare --strategy fixed:1s --strategy notify:1m --break-even\n"
          "lazuli compare --arrivals export.csv --seeds 10 --report costs.html",
      .options = with_workload_options(
          {{"--strategy", "STRATEGY",
            "fixed:1s, linear:STEP,CAP, exponential:FIRST,CAP, functions[:CAP] or "
            "notify[:SAFETY_POLL]; repeatable (one of each)",
            true},
           {"--break-even", "", "Also find the arrival rate at which notify stops being cheaper"}}),
      .run = compare};
}

}  // namespace lazuli::cli
