#include "sim/compare/arrivals_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "base/text/glob.hpp"
#include "base/text/text.hpp"
#include "base/text/text_table.hpp"
#include "patterns/delivery.hpp"
#include "sim/bills/export_set.hpp"

namespace lazuli::sim {
namespace {

constexpr std::uint64_t kLargestFile = std::uint64_t{1} << 30;
constexpr std::uint64_t kMostMessages = 50'000'000;

/// Keeps the times of the messages among a file's entries.
class Collector {
 public:
  explicit Collector(std::string wanted) : wanted_(std::move(wanted)) {}

  void take(const ExportEntry& entry) {
    // Until an operation of Azure's shows, the file may be the user's own list of messages.
    if (entry.operation && !std::exchange(is_log_of_calls, true)) {
      times.clear();
      messages = 0;
      too_many_at = 0;
    }
    is_from_azure = is_from_azure || !entry.service.empty();
    if (!entry.operation) unknown += entry.count;
    if (entry.operation == Operation::get_messages) note_poll(entry);
    if (is_log_of_calls && entry.operation != Operation::put_message) return;
    if (is_log_of_calls && !entry.succeeded) {
      failed += entry.count;
    } else if (!is_wanted(entry.resource)) {
      if (others.size() < 20) others.insert(excerpt(entry.resource));
    } else if (entry.count > kMostMessages - messages) {
      if (too_many_at == 0) too_many_at = entry.line;
    } else if (entry.count != 0) {
      messages += entry.count;
      std::vector<Duration>& queue =
          times[{std::string(entry.resource), is_log_of_calls ? to_lower(entry.account) : ""}];
      queue.insert(queue.end(), entry.count, entry.time.time_since_epoch());
      if (times.size() > kMostQueues)
        throw InputError(
            fmt::format("{}: over {} queues; choose with --queue", entry.line, kMostQueues));
    }
  }

  /// By queue and account.
  std::map<std::pair<std::string, std::string>, std::vector<Duration>> times;
  std::set<std::pair<std::string, std::string>> polled;
  std::set<std::string> others;
  std::uint64_t messages = 0;
  std::uint64_t failed = 0;
  std::uint64_t unknown = 0;
  std::size_t too_many_at = 0;
  bool is_log_of_calls = false;
  bool is_from_azure = false;

 private:
  void note_poll(const ExportEntry& entry) {
    if (entry.count == 0 || entry.resource.empty() || polled.size() >= kMostQueues) return;
    if (wanted_.empty() || matches_glob(wanted_, entry.resource))
      polled.emplace(entry.resource, to_lower(entry.account));
  }

  // A poison queue is filled by the workers, and as a rule nobody polls it.
  [[nodiscard]] bool is_wanted(std::string_view queue) const {
    if (wanted_.empty() || queue.empty()) return !queue.ends_with(kPoisonSuffix);
    return matches_glob(wanted_, queue);
  }

  std::string wanted_;
};

/// Empty if there is none.
std::string problem_with(const Collector& found, const ExportSummary& summary,
                         const ExportHints& hints) {
  if (!found.is_log_of_calls && summary.is_metric) {
    return " these are all calls, not puts; split the metric by API name, or export the logs. "
           "`lazuli explain` reads it as it is";
  }
  if (!found.is_log_of_calls && found.is_from_azure && hints.count_column.empty()) {
    return " these may be all calls, not puts; export OperationName too, or if they are puts, say "
           "how many a row stands for with --count-column NAME or --count-column none";
  }
  if (found.too_many_at != 0)
    return fmt::format("{}: the counts add up to more than 50,000,000", found.too_many_at);
  if (summary.is_counted() && summary.step == Duration{0})
    return " counts need two different times, to show how long a row lasts";
  if (found.messages != 0) return {};
  if (!found.others.empty())
    return fmt::format(" only these queues have messages: {}; choose with --queue",
                       fmt::join(found.others, ", "));
  if (found.is_log_of_calls)
    return " there is no successful PutMessage here. If the app was idle, give --arrivals "
           "poisson:1/d, "
           "with --workers for its instances and --idle-queues for its other queues";
  return {};
}

std::string description(const Collector& found, const ExportSummary& summary) {
  const std::string count = count_text(static_cast<double>(found.messages));
  if (summary.is_counted()) {
    return fmt::format("{} {} counted in {}", count, found.is_log_of_calls ? "puts" : "messages",
                       summary.count_label);
  }
  if (!found.is_log_of_calls) return fmt::format("one message for each of {} rows", count);
  return fmt::format("{} puts among {} rows", count, count_text(static_cast<double>(summary.rows)));
}

std::vector<std::string> notes_on(const Collector& found, const ExportSummary& summary) {
  std::vector<std::string> notes = summary.notes;
  if (found.failed != 0) {
    notes.push_back(fmt::format("Puts that failed are no arrivals: {}.",
                                count_text(static_cast<double>(found.failed))));
  }
  if (found.is_log_of_calls && found.unknown != 0) {
    notes.push_back(fmt::format("Calls of unknown kind are no arrivals: {}.",
                                count_text(static_cast<double>(found.unknown))));
  }
  if (found.is_log_of_calls && !summary.tells_outcomes)
    notes.emplace_back("Assumed: every put succeeded, since the export has no status.");
  if (!found.others.empty())
    notes.push_back(fmt::format("Queues left out: {}.", fmt::join(found.others, ", ")));
  return notes;
}

/// Takes one more file of a folder into the summary of all.
void merge(std::optional<ExportSummary>& all, const std::filesystem::path& file,
           const ExportSummary& one) {
  if (!all) {
    all = one;
    return;
  }
  if (one.is_counted() != all->is_counted())
    throw InputError(file.string() + ": the folder holds both logs and counts; give one kind");
  all->step = Duration{
      std::gcd(std::gcd(all->step.count(), one.step.count()), (one.first - all->first).count())};
  all->first = std::min(all->first, one.first);
  all->last = std::max(all->last, one.last);
  all->rows += one.rows;
  all->is_metric = all->is_metric || one.is_metric;
  all->tells_outcomes = all->tells_outcomes && one.tells_outcomes;
  all->lacks_seconds = all->lacks_seconds && one.lacks_seconds;
  for (const std::string& note : one.notes) {
    if (std::ranges::count(all->notes, note) == 0) all->notes.push_back(note);
  }
}

/// How far after its row's time a message may have come.
Duration spread_of(const Collector& found, const ExportSummary& summary) {
  constexpr Duration kMinute = std::chrono::minutes{1};
  if (summary.is_counted()) return summary.step;
  // A spreadsheet drops the seconds when it saves a log.
  if (summary.step % kMinute == Duration{0} && (summary.lacks_seconds || found.is_log_of_calls))
    return kMinute;
  return Seconds{summary.step % Seconds{1} == Duration{0} ? 1 : 0};
}

/// An idle queue is most of many a bill.
void add_idle_queues(const Collector& found, Recording& recording) {
  std::size_t idle = 0;
  for (const auto& place : found.polled) {
    if (found.times.contains(place)) continue;
    recording.queues.push_back({.name = place.first});
    ++idle;
  }
  if (idle != 0)
    recording.notes.push_back(
        fmt::format("Queues that the export shows polled, with no message: {}.", idle));
}

}  // namespace

Recording read_arrivals(const std::filesystem::path& file, const ExportHints& hints,
                        const std::string& wanted) {
  Collector found(wanted);
  std::optional<ExportSummary> all;
  const std::vector<std::string> unread = read_exports(
      {file}, {.hints = hints, .largest_file = kLargestFile},
      [&](const ExportEntry& entry) { found.take(entry); },
      [&](const std::filesystem::path& one, const ExportSummary& part) { merge(all, one, part); });
  ExportSummary summary = all.value_or(ExportSummary{});
  summary.notes.insert(summary.notes.end(), unread.begin(), unread.end());
  if (const std::string problem = problem_with(found, summary, hints); !problem.empty())
    throw InputError(file.string() + ":" + problem);
  const std::filesystem::path name = (file.has_filename() ? file : file.parent_path()).filename();
  Arrivals arrivals{.text = fmt::format("{} ({}, by column {})", name.string(),
                                        description(found, summary), summary.time_label),
                    .shape = Arrivals::Shape::recorded,
                    .last_row = summary.last - summary.first,
                    .spread = spread_of(found, summary)};
  Recording recording{.notes = notes_on(found, summary)};
  if (found.times.empty()) found.times[{}];
  for (auto& [place, times] : found.times) {
    for (Duration& time : times) time -= summary.first.time_since_epoch();
    std::ranges::sort(times);
    arrivals.recorded = std::make_shared<const std::vector<Duration>>(std::move(times));
    recording.queues.push_back(
        {.name = place.first.empty() ? wanted : place.first, .arrivals = arrivals});
    if (place.first.empty() && !wanted.empty() && found.is_log_of_calls)
      recording.notes.push_back("Assumed: the puts that name no queue are all for " + wanted + ".");
  }
  add_idle_queues(found, recording);
  return recording;
}

}  // namespace lazuli::sim
