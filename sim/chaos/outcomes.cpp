#include "sim/chaos/outcomes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <iterator>

#include "base/text/glob.hpp"
#include "base/text/text.hpp"
#include "sim/chaos/result_text.hpp"

namespace lazuli::sim {
namespace {

using enum Operation;

/// Those whose record has the bytes, and those that take them from elsewhere.
constexpr std::array kUploads{put_blob, append_block, put_page};
constexpr std::array kOtherCommits{put_block_list,    put_blob_from_url, append_block_from_url,
                                   put_page_from_url, copy_blob,         copy_blob_from_url};

constexpr std::size_t kMostReadForWords = 4096;

std::size_t occurrences(std::string_view text, std::string_view job) {
  std::size_t count = 0;
  for (std::size_t place = text.find(job); place != std::string_view::npos;
       place = text.find(job, place + 1))
    ++count;
  return count;
}

std::size_t hash_of(std::string_view text) { return std::hash<std::string_view>{}(text); }

std::set<std::string> first_words(std::string_view text) {
  return words_in(text.substr(0, kMostReadForWords));
}

std::string place_of(const Entry& write) {
  return (is_about_blobs(write) ? "the container " : "the table ") + write.resource;
}

}  // namespace

bool is_read_request(const Subject& request) {
  return request.name.starts_with("GET ") || request.name.starts_with("HEAD ");
}

Outcomes::Outcomes(const Run& run, const Tracer& tracer) : expect_(&run.expect), tracer_(&tracer) {
  for (const Entry& entry : run.history) {
    if (entry.kind == Entry::Kind::outcome) ++tallies_[entry.note].count;
    if (entry.caller.empty() || !entry.error.empty()) continue;
    for (const Subject& subject : entry.subjects) {
      if (entry.kind == Entry::Kind::request) read_request(entry, subject);
      if (entry.kind != Entry::Kind::call) continue;
      if (entry.operation == put_message) read_message(entry, subject);
      if (is_about_blobs(entry)) read_blob(entry, subject);
      if (is_about_entities(entry)) read_entity(entry, subject);
    }
  }
  take_back_relapses(run.state);
}

Outcomes::Arrivals& Outcomes::count(const std::string& job, const std::string& place,
                                    std::string part, Write write) {
  Tally& tally = tallies_[job];
  ++tally.count;
  Arrivals& arrivals = tally.places[place];
  ++arrivals.count;
  arrivals.parts.emplace(std::move(part), write);
  return arrivals;
}

void Outcomes::read_message(const Entry& entry, const Subject& message) {
  if (std::ranges::count(expect_->reach_queues, entry.resource) == 0) return;
  const Names jobs = tracer_->jobs_behind(message.text);
  if (jobs.empty()) strays_.emplace_back(&entry, &message);
  for (const std::string& job : jobs)
    count(job, "the queue " + entry.resource, message.text, {&entry, &message});
}

void Outcomes::read_request(const Entry& entry, const Subject& request) {
  const std::string path = entry.resource + std::string(cut(request.name, ' ').second);
  const auto fits = [&](const std::string& glob) {
    return matches_glob(glob, cut(path, '?').first);
  };
  const auto glob = std::ranges::find_if(expect_->reach_calls, fits);
  if (glob == expect_->reach_calls.end() ||
      (is_read_request(request) && !expect_->reads_are_outcomes))
    return;
  if (!entry.note.empty() && !idempotency_keys_.emplace(path, entry.note).second) return;
  // HTTP defines these two as safe to repeat.
  const bool is_harmless =
      (request.name.starts_with("PUT ") || request.name.starts_with("DELETE ")) &&
      !targets_.insert(entry.resource + " " + request.name).second;
  Names jobs = tracer_->jobs_of(entry, request);
  if (jobs.empty()) jobs = tracer_->jobs_in(entry.note);
  if (jobs.empty()) strays_.emplace_back(&entry, &request);
  const std::string place = *glob == entry.resource + "/*" ? entry.resource : *glob;
  for (const std::string& job : jobs) {
    Arrivals& arrivals =
        count(job, "the service " + place, request.name + "\n" + request.text, {&entry, &request});
    arrivals.outside_effects += is_harmless ? 0 : 1;
  }
}

void Outcomes::read_blob(const Entry& entry, const Subject& blob) {
  const bool is_upload = std::ranges::count(kUploads, entry.operation) != 0;
  const auto shares_container = [&](const std::string& glob) {
    return cut(glob, '/').first == entry.resource;
  };
  if (!is_upload && std::ranges::count(kOtherCommits, entry.operation) == 0) return;
  const std::string path = path_of(entry, blob);
  const bool is_outcome = tracer_->is_outcome_blob(path);
  if (!is_outcome && std::ranges::none_of(expect_->reach_blobs, shares_container)) return;
  const std::string content = head_of(blob.content);
  const bool is_empty = is_upload && content.empty();
  Names jobs = tracer_->jobs_in(blob.name);
  const bool by_content = jobs.empty() && !content.empty();
  if (by_content) jobs = tracer_->jobs_in(content);
  if (jobs.empty()) {
    jobs = tracer_->jobs_in_blob(path);
    // A part that names no job belongs to the blob's, if it has only one.
    if (jobs.empty() && is_outcome && !is_empty) strays_.emplace_back(&entry, &blob);
    if (by_content && (jobs.size() > 1 || entry.operation == put_blob)) jobs.clear();
  }
  const std::string before = std::exchange(contents_[path], by_content ? content : "");
  for (const std::string& job : jobs) {
    if (is_empty && !expect_->empty_blobs_count) {
      tallies_[job].is_begun = tallies_[job].is_begun || is_outcome;
      progress_[{path, job}].parts.clear();
      continue;
    }
    // One blob may gather many jobs, so a write counts for those that it adds.
    const std::size_t earlier = entry.operation == put_blob ? occurrences(before, job) : 0;
    if (before != content && earlier != 0 && occurrences(content, job) <= earlier) continue;
    count_write(entry, blob, job, content, jobs.size() > 1);
  }
}

void Outcomes::read_entity(const Entry& entry, const Subject& entity) {
  const auto is_its_table = [&](const std::string& table) {
    return equal_ignoring_case(table, entry.resource);
  };
  if (entity.text.empty() || std::ranges::none_of(expect_->reach_tables, is_its_table)) return;
  const std::string path = path_of(entry, entity);
  Names jobs = tracer_->jobs_of(entry, entity);
  // A merge need not repeat the property that holds the job.
  Names& known = entity_jobs_[path];
  if (jobs.empty() && known.size() == 1) jobs = known;
  if (jobs.empty()) strays_.emplace_back(&entry, &entity);
  known = jobs;
  for (const std::string& job : jobs) count_write(entry, entity, job, entity.text, jobs.size() > 1);
}

bool Outcomes::completes(Progress& progress, const std::string& job, std::string_view text,
                         bool is_outcome) {
  const std::set<std::string> words = first_words(text);
  const std::size_t exact = hash_of(text);
  const std::size_t in_words = hash_of(fmt::format("{}", fmt::join(words, " ")));
  const bool is_new = progress.all.insert(exact).second;
  progress.all_in_words.insert(in_words);
  WholeResult& longest = tallies_[job].longest;
  if (is_outcome && progress.all.size() >= longest.writes) {
    const bool differ_in_words = progress.all_in_words.size() == progress.all.size();
    longest = {.writes = progress.all.size(),
               .last = differ_in_words ? in_words : exact,
               .differ_in_words = differ_in_words};
    if (is_new && differ_in_words)
      std::ranges::set_difference(words, progress.words,
                                  std::inserter(longest.last_words, longest.last_words.end()));
  }
  progress.words.insert(words.begin(), words.end());
  if (!expect_->whole_results.contains(job)) return true;
  const WholeResult& whole = expect_->whole_results.at(job);
  const std::size_t hash = whole.differ_in_words ? in_words : exact;
  progress.parts.insert(hash);
  const auto was_written = [&](const std::string& word) { return progress.words.contains(word); };
  const auto written = std::ranges::count_if(whole.last_words, was_written);
  // A recovery may skip to the end, with a write that is not quite the usual one.
  const bool has_skipped_ahead = 2 * written > std::ssize(whole.last_words);
  return hash == whole.last || has_skipped_ahead ||
         (progress.parts.size() >= whole.writes && (whole.last_words.empty() || written != 0));
}

void Outcomes::count_write(const Entry& entry, const Subject& target, const std::string& job,
                           std::string_view text, bool is_shared) {
  const std::string path = path_of(entry, target);
  const bool is_outcome = is_about_entities(entry) || tracer_->is_outcome_blob(path);
  Tally& tally = tallies_[job];
  Progress& progress = progress_[{path, job}];
  progress.relapse = {};
  if (!expect_->empty_blobs_count && !completes(progress, job, text, is_outcome)) {
    tally.is_begun = tally.is_begun || is_outcome;
    const std::set<std::string> words = first_words(text);
    if (progress.results == 0) {
      progress.early_words.insert(words.begin(), words.end());
    } else if (is_outcome && std::ranges::includes(progress.early_words, words)) {
      progress.relapse = {&entry, &target};
    }
    return;
  }
  progress.parts.clear();
  if (expect_->whole_results.contains(job)) progress.words.clear();
  if (is_outcome) count(job, place_of(entry), path, {&entry, &target}).is_shared |= is_shared;
  tally.rewrites = std::max(tally.rewrites, ++progress.results);
}

// As when a worker that had stalled writes "working" over another's "done".
void Outcomes::take_back_relapses(const AccountState& state) {
  for (const auto& [where, progress] : progress_) {
    const auto& [path, job] = where;
    const auto [entry, target] = progress.relapse;
    if (entry == nullptr) continue;
    const std::string text = final_text(*entry, *target, state).value_or("");
    const std::set<std::string> words = first_words(text);
    const std::set<std::string>& wanted = expect_->whole_results.at(job).last_words;
    const auto is_there = [&](const std::string& word) { return words.contains(word); };
    if (text.empty() || text.size() > kMostReadForWords || wanted.empty() ||
        std::ranges::any_of(wanted, is_there))
      continue;
    Tally& tally = tallies_[job];
    Arrivals& arrivals = tally.places[place_of(*entry)];
    tally.count -= progress.results;
    arrivals.count -= progress.results;
    arrivals.parts.erase(path);
  }
}

}  // namespace lazuli::sim
