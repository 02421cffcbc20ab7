#include "sim/programs/lessons.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/json_writing.hpp"
#include "base/text/text.hpp"
#include "lazuli/search.hpp"
#include "sim/chaos/checker.hpp"
#include "sim/chaos/outcomes.hpp"
#include "sim/chaos/results.hpp"

namespace lazuli::sim {
namespace {

bool shows(const std::vector<Finding>& findings, FindingKind kind) {
  return std::ranges::count(findings, kind, &Finding::kind) != 0;
}

bool is_delivery_or_lease(const Entry& entry) {
  using enum Operation;
  return entry.operation == get_messages || entry.operation == update_message ||
         entry.operation == delete_message || entry.operation == lease_blob;
}

bool is_output(const Entry& entry) {
  return !entry.caller.empty() && !entry.subjects.empty() &&
         (entry.kind == Entry::Kind::request ||
          (entry.kind == Entry::Kind::call && info(entry.operation).effect == Effect::writes &&
           !is_delivery_or_lease(entry)));
}

/// The setting that would make it an outcome.
std::string setting_for(const Entry& output) {
  const char* key = output.kind == Entry::Kind::request ? "calls"
                    : is_about_blobs(output)            ? "blobs"
                    : is_about_entities(output)         ? "tables"
                                                        : "reach";
  return fmt::format("{} = [\"{}\"]", key, output.resource);
}

bool any_finished(const Outcomes& outcomes) {
  return std::ranges::any_of(outcomes.by_job(),
                             [](const auto& each) { return each.second.count != 0; });
}

std::string why_stray(const Entry& entry, const Subject& stray, const std::string& job) {
  std::string key;
  append_json_string(key, job);  // TOML reads it the same.
  return fmt::format(
      "'{}' came to {}, and holds no job. If a result repeats only a part of its message, such as "
      "an id like order-1, list those parts as jobs. Or say which text belongs to which job, with "
      "outputs = {{ {} = \"TEXT\" }}",
      printable(stray.text.empty() ? stray.name : stray.text, 80), entry.resource, key);
}

/// Empty if the job really is lost.
std::string why_unfollowed(const Run& run, const std::string& job) {
  const Tracer tracer(run);
  const Outcomes outcomes(run, tracer);
  if (outcomes.of(job).is_begun)
    return "its blob is empty. If an empty blob is the result, set partial_blobs = true";
  if (!outcomes.strays().empty())
    return why_stray(*outcomes.strays().front().first, *outcomes.strays().front().second, job);
  const bool any_refused = std::ranges::any_of(
      run.history, [](const Entry& entry) { return is_output(entry) && !entry.error.empty(); });
  if (any_finished(outcomes) || any_refused) return {};
  for (auto entry = run.history.rbegin(); entry != run.history.rend(); ++entry) {
    if (is_output(*entry) && !run.expect.is_poison(entry->resource)) {
      return fmt::format(
          "nothing came where it is expected. {} last wrote to {}; if that is the "
          "result, set {}",
          entry->caller, entry->resource, setting_for(*entry));
    }
  }
  return "no result was written for any job. If results go outside storage, stand in for that "
         "with a [[service]] and set calls, or give nothing but a check command";
}

/// Empty if the job really is stranded.
std::string why_left_unread(const Run& run, const std::string& job) {
  const Tracer tracer(run);
  for (const Entry& entry : run.history) {
    if (!is_output(entry) || entry.operation != Operation::put_message || !entry.error.empty() ||
        run.expect.polled.contains(entry.resource) || run.expect.is_final(entry.resource) ||
        std::ranges::count(tracer.jobs_of(entry, entry.subjects.front()), job) == 0)
      continue;
    return fmt::format("{} put it on {}, which no program polls. If that is the result, set {}",
                       entry.caller, entry.resource, setting_for(entry));
  }
  return {};
}

void require_distinct_jobs(const Run& run) {
  const Tracer tracer(run);
  for (const Entry& entry : run.history) {
    if (entry.kind != Entry::Kind::call || entry.operation != Operation::put_message ||
        std::ranges::count(run.expect.reach_queues, entry.resource) == 0)
      continue;
    const Names jobs = tracer.jobs_in(entry.subjects.at(0).text);
    if (jobs.size() < 2) continue;
    throw InputError(
        fmt::format("one result holds both '{}' and '{}', so a loss of either could go unseen. If "
                    "that is by chance, give the jobs longer texts; if your results do name other "
                    "jobs, give only one",
                    printable(jobs[0], 80), printable(jobs[1], 80)));
  }
}

bool has_a_redelivery(const Entry& entry) {
  return std::ranges::any_of(entry.subjects,
                             [](const Subject& each) { return each.dequeue_count > 1; });
}

void learn_parts(Run& first) {
  // Then two results in one place may be one job that was done twice.
  const bool may_have_repeats = std::ranges::any_of(first.history, has_a_redelivery);
  const Tracer tracer(first);
  const Outcomes outcomes(first, tracer);
  // How many blobs gather a job depends on its turn, so each owes only as many as the last did.
  std::map<std::string, std::int64_t> fewest;
  std::set<std::string> gathering;
  for (const auto& [job, tally] : outcomes.by_job()) {
    for (const auto& [place, arrivals] : tally.places) {
      std::int64_t& parts = fewest.try_emplace(place, std::ssize(arrivals.parts)).first->second;
      parts = std::min(parts, std::ssize(arrivals.parts));
      if (arrivals.is_shared) gathering.insert(place);
    }
  }
  if (!first.expect.results_may_differ)
    first.expect.usual_results = usual_results(first, tracer, outcomes);
  for (const auto& [job, tally] : outcomes.by_job()) {
    for (const auto& [place, arrivals] : tally.places) {
      const bool gathers = gathering.contains(place);
      if (tally.count < 2 && !gathers) continue;
      first.expect.parts_by_place[job][place] = may_have_repeats ? 1
                                                : gathers        ? fewest[place]
                                                                 : std::ssize(arrivals.parts);
    }
  }
}

/// Otherwise the search would pass without having seen the worker's real work.
void require_a_finished_job(const Run& run) {
  const Tracer tracer(run);
  const Outcomes outcomes(run, tracer);
  const auto sets_aside = [&](const Entry& entry) {
    return is_output(entry) && run.expect.is_poison(entry.resource);
  };
  const auto poisoning = std::ranges::find_if(run.history, sets_aside);
  if (!run.expect.needs_outcome || poisoning == run.history.end() || any_finished(outcomes)) return;
  throw InputError(fmt::format(
      "even with no fault, no job is finished: {} sets them aside in {}. Give it messages that it "
      "can handle (a Functions trigger needs base64 = true), or if that is the result, set {} "
      "under [expect].",
      poisoning->caller, poisoning->resource, setting_for(*poisoning)));
}

/// A charge that names no job could be lost or repeated unseen, behind a message that does.
void require_followed_calls(const Run& run) {
  const Tracer tracer(run);
  const Outcomes outcomes(run, tracer);
  for (const auto& [entry, stray] : outcomes.strays()) {
    const auto is_followed = [&, place = "the service " + entry->resource](const auto& job) {
      return std::ranges::any_of(
          job.second.places, [&](const auto& each) { return cut(each.first, '/').first == place; });
    };
    if (entry->kind != Entry::Kind::request || std::ranges::any_of(outcomes.by_job(), is_followed))
      continue;
    throw InputError(
        fmt::format("even with no fault, the calls to {} cannot be followed: {} under [expect].",
                    entry->resource, why_stray(*entry, *stray, run.expect.jobs.front())));
  }
}

}  // namespace

std::string failure_in(const Run& run) {
  for (const Finding& finding : check(run)) {
    if (is_failure(finding.kind, false)) return finding.conclusion;
  }
  return {};
}

void learn_results(Run& first) {
  Expectations& expect = first.expect;
  expect.reads_are_outcomes = std::ranges::none_of(first.history, [](const Entry& entry) {
    return entry.kind == Entry::Kind::request && !is_read_request(entry.subjects.at(0));
  });
  if (!expect.empty_blobs_count) {
    const Tracer tracer(first);
    const Outcomes outcomes(first, tracer);
    for (const auto& [job, tally] : outcomes.by_job()) {
      if (tally.longest.writes > 1) expect.whole_results[job] = tally.longest;
    }
  }
  if (!first.given_up.empty()) return;
  if (shows(check(first), FindingKind::duplicated)) require_distinct_jobs(first);
  learn_parts(first);
  const std::vector<Finding> findings = check(first);
  for (const Finding& finding : findings) {
    const std::string why =
        finding.kind == FindingKind::lost       ? why_unfollowed(first, finding.subject)
        : finding.kind == FindingKind::stranded ? why_left_unread(first, finding.subject)
                                                : "";
    if (why.empty()) continue;
    throw InputError(fmt::format("even with no fault, '{}' cannot be followed: {} under [expect].",
                                 printable(finding.subject, 80), why));
  }
  require_followed_calls(first);
  if (failure_in(first).empty()) require_a_finished_job(first);
}

}  // namespace lazuli::sim
