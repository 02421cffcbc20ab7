#include "sim/chaos/checker.hpp"

#include <fmt/format.h>

#include "base/text/text.hpp"
#include "lazuli/errors.hpp"
#include "lazuli/search.hpp"
#include "sim/chaos/outcomes.hpp"
#include "sim/chaos/results.hpp"

namespace lazuli::sim {
namespace {

using enum FindingKind;

struct JobFate {
  std::int64_t owed = 0;
  bool set_aside = false;
  /// The queue in which it still waits, or ran out of time.
  std::string waiting_in{};
  std::string expired_in{};
};

std::string times_text(std::int64_t count) {
  return count == 2 ? "twice" : fmt::format("{} times", count);
}

class Checker {
 public:
  Checker(const Run& run, Fit short_names)
      : run_(&run), expect_(&run.expect), tracer_(run, short_names), outcomes_(run, tracer_) {}

  std::vector<Finding> judge() {
    for (const std::string& job : expect_->jobs) ++fates_[job].owed;
    for (const Entry& entry : run_->history) read(entry);
    for (const auto& [job, tally] : outcomes_.by_job()) fates_.try_emplace(job);
    read_expired();
    read_messages_left();
    for (const auto& [job, fate] : fates_) judge(job, fate);
    // A run that was stopped in a loop has not had the time to tidy up.
    if (!has(looping)) judge_payloads();
    if (!run_->broken_check.empty()) add(check_failed, "", run_->broken_check);
    std::ranges::sort(findings_, {}, &Finding::kind);
    return std::move(findings_);
  }

  /// Once the run has been judged.
  [[nodiscard]] const std::string& doubt() const { return doubt_; }

 private:
  [[nodiscard]] bool has(FindingKind kind) const {
    return std::ranges::count(findings_, kind, &Finding::kind) != 0;
  }

  void add(FindingKind kind, const std::string& subject, std::string conclusion) {
    if (!has(kind))
      findings_.push_back({.kind = kind, .subject = subject, .conclusion = std::move(conclusion)});
  }

  void read(const Entry& entry) {
    if (entry.kind == Entry::Kind::accepted) {
      fates_[entry.note].owed = std::max<std::int64_t>(fates_[entry.note].owed, 1);
    } else if (entry.kind == Entry::Kind::failure || entry.kind == Entry::Kind::stop) {
      add(entry.kind == Entry::Kind::stop ? stopped : crashed, "", entry.caller + " " + entry.note);
    } else if (entry.kind == Entry::Kind::call && entry.error.empty()) {
      if (entry.operation == Operation::clear_messages ||
          entry.operation == Operation::delete_queue) {
        std::erase_if(undeleted_, [&](const auto& message) {
          return message.second.first->resource == entry.resource;
        });
      }
      if (!is_about_messages(entry)) return;
      for (const Subject& subject : entry.subjects) read_message_call(entry, subject);
    }
  }

  void read_message_call(const Entry& entry, const Subject& message) {
    if (entry.operation == Operation::delete_message) {
      undeleted_.erase(message.name);
    } else if (entry.operation == Operation::get_messages) {
      read_delivery(entry, message);
    } else if (entry.operation == Operation::put_message) {
      undeleted_[message.name] = {&entry, &message};
      if (entry.caller.empty() || !expect_->is_poison(entry.resource)) return;
      for (const std::string& job : tracer_.jobs_behind(message.text)) fates_[job].set_aside = true;
      const std::string name = name_for(message.text);
      add(poisoned, name, fmt::format("{} was set aside in {}", name, entry.resource));
    }
  }

  void read_delivery(const Entry& entry, const Subject& message) {
    if (run_->came_to_rest) return;
    const std::int64_t count = ++deliveries_[{entry.resource, message.text}];
    const auto owed = std::max<std::int64_t>(std::ranges::count(expect_->jobs, message.text), 1);
    if (message.dequeue_count < expect_->looping_after && count < 2 * expect_->looping_after * owed)
      return;
    const std::string name = name_for(message.text);
    add(looping, name,
        fmt::format("{} came from {} {} times, with no end in sight", name, entry.resource, count));
  }

  void read_expired() {
    for (const auto& [id, put] : undeleted_) {
      if (put.second->expires_at > run_->ended_at) continue;
      for (const std::string& job : tracer_.jobs_behind(tracer_.text_of(put.second->name)))
        fates_[job].expired_in = put.first->resource;
    }
  }

  void read_messages_left() {
    std::map<RecordKey, std::string> queues;
    for (const QueueRecord& queue : run_->state.queues) queues[queue.key] = queue.name;
    for (const MessageRecord& message : run_->state.messages) {
      const std::string& queue = queues[message.queue];
      // A result that repeats its job's name is no ticket: it neither needs a payload nor keeps
      // one.
      if (std::ranges::count(expect_->reach_queues, queue) == 0)
        tickets_.push_back({.message = &message, .queue = queue});
      if (expect_->is_final(queue)) continue;
      const bool doomed = message.delivery.visible_at >= message.expires_at;
      for (const std::string& job : tracer_.jobs_behind(message.text))
        (doomed ? fates_[job].expired_in : fates_[job].waiting_in) = queue;
    }
  }

  void judge_repeats(const std::string& job, const Outcomes::Tally& tally, std::int64_t owed) {
    const auto usual = expect_->parts_by_place.find(job);
    const bool has_parts = usual != expect_->parts_by_place.end();
    std::int64_t most = std::max(has_parts ? 0 : tally.count, tally.rewrites);
    for (const auto& [place, arrivals] : tally.places) {
      const std::int64_t due =
          std::max({owed, has_parts && usual->second.contains(place) ? usual->second.at(place) : 0,
                    arrivals.is_shared ? std::ssize(arrivals.parts) : 0});
      const std::int64_t times = arrivals.count - due + owed;
      most = std::max(most, times);
      if (arrivals.outside_effects <= due || expect_->calls_may_repeat ||
          std::ranges::any_of(findings_, &Finding::is_outside))
        continue;
      std::erase_if(findings_, [](const Finding& other) { return other.kind == duplicated; });
      add(duplicated, job,
          fmt::format(
              "{} was asked {} to act on {}, and no Idempotency-Key said that it was a repeat",
              place, times_text(times), job));
      findings_.back().is_outside = true;
    }
    if (most > owed)
      add(duplicated, job, fmt::format("the outcome of {} happened {}", job, times_text(most)));
  }

  /// Where a part of the job's result is missing, if another part is there.
  [[nodiscard]] std::string place_missed(const std::string& job, const Outcomes::Tally& tally,
                                         std::int64_t owed) const {
    const auto usual = expect_->parts_by_place.find(job);
    if (usual == expect_->parts_by_place.end() || tally.places.empty()) return {};
    // A job that ended somewhere else, such as in a queue of refused orders, took another way.
    const auto is_usual = [&](const auto& place) { return usual->second.contains(place.first); };
    if (!std::ranges::all_of(tally.places, is_usual)) return {};
    for (const auto& [place, parts] : usual->second) {
      const auto arrivals = tally.places.find(place);
      if (arrivals == tally.places.end() || arrivals->second.count < owed ||
          std::ssize(arrivals->second.parts) < parts)
        return place;
    }
    return {};
  }

  void judge(const std::string& job, const JobFate& fate) {
    const Outcomes::Tally tally = outcomes_.of(job);
    const std::int64_t owed = std::max<std::int64_t>(fate.owed, 1);
    judge_repeats(job, tally, owed);
    const std::string missed = place_missed(job, tally, owed);
    const bool has_outcome = tally.count >= owed && missed.empty();
    const Departure departure =
        has_outcome && !fate.set_aside ? departure_of(*run_, tracer_, job, tally) : Departure{};
    if (departure.kind == Departure::Kind::doubt && doubt_.empty())
      doubt_ = fmt::format("{} does not end as it does with no fault: its result {}", job,
                           departure.text);
    if ((has_outcome && departure.kind != Departure::Kind::loss) || has(looping)) return;
    if (!fate.waiting_in.empty()) {
      const bool is_unread = !expect_->polled.empty() && !expect_->polled.contains(fate.waiting_in);
      add(stranded, job,
          fmt::format("{} is still in {}, and nobody finishes it{}", job, fate.waiting_in,
                      is_unread ? " (if failed jobs belong there, list it under poison)" : ""));
    } else if (fate.set_aside) {
      return;
    } else if (!fate.expired_in.empty()) {
      add(expired, job,
          fmt::format("the time to live of {} ran out in {} before it was finished", job,
                      fate.expired_in));
    } else if (fate.owed > 0 && expect_->needs_outcome) {
      const std::string how = has_outcome      ? "its result " + departure.text
                              : tally.is_begun ? "its result is empty or partial"
                                               : "was never finished";
      add(lost, job,
          missed.empty() ? fmt::format("{} is in no queue, and {}", job, how)
                         : fmt::format("{} is only partly finished: its result in {} is missing",
                                       job, missed));
    }
  }

  [[nodiscard]] std::set<std::string> paths_of(const std::vector<BlobRecord>& blobs) const {
    std::map<RecordKey, std::string> containers;
    for (const ContainerRecord& container : run_->state.containers)
      containers[container.key] = container.name;
    std::set<std::string> paths;
    for (const BlobRecord& blob : blobs) paths.insert(containers[blob.container] + "/" + blob.name);
    return paths;
  }

  void judge_payloads() {
    const auto holds_payloads = [&](const std::string& path) {
      return std::ranges::count(expect_->empty_containers, cut(path, '/').first) != 0;
    };
    const std::set<std::string> stored =
        tickets_.empty() ? std::set<std::string>{} : paths_of(run_->state.blobs);
    std::set<std::string> referred;
    for (const Ticket& ticket : tickets_) {
      const Names paths = tracer_.payloads_in(ticket.message->text);
      if (paths.empty()) continue;
      referred.insert(paths.begin(), paths.end());
      if (std::ranges::any_of(paths,
                              [&](const std::string& path) { return stored.contains(path); }))
        continue;
      const std::string name = name_for(ticket.message->text);
      add(dangling_tickets, name,
          fmt::format("the ticket of {} is left in {}, but its payload {} is not there", name,
                      ticket.queue, paths.front()));
    }
    if (expect_->empty_containers.empty()) return;
    for (const std::string& path :
         paths_of(run_->blobs_after_housekeeping.value_or(run_->state.blobs))) {
      if (!holds_payloads(path) || referred.contains(path)) continue;
      const Names jobs = tracer_.jobs_around_blob(path);
      add(orphan_blobs, jobs.empty() ? path : jobs.front(),
          fmt::format("the payload {} is left, and no message refers to it", path));
    }
  }

  [[nodiscard]] std::string name_for(std::string_view text) const {
    const Names jobs = tracer_.jobs_behind(text);
    return jobs.empty() ? std::string(text) : jobs.front();
  }

  struct Ticket {
    const MessageRecord* message;
    std::string queue;
  };

  const Run* run_;
  const Expectations* expect_;
  Tracer tracer_;
  Outcomes outcomes_;
  std::map<std::string, JobFate> fates_;
  /// The put of each message that nobody has deleted, by its id.
  std::map<std::string_view, std::pair<const Entry*, const Subject*>> undeleted_;
  std::map<std::pair<std::string_view, std::string_view>, std::int64_t> deliveries_;
  std::vector<Ticket> tickets_;
  std::vector<Finding> findings_;
  std::string doubt_;
};

/// Empty if there is none.
std::string first_short_text(const Expectations& expect) {
  Names texts = expect.jobs;
  for (const auto& [output, job] : expect.outputs) texts.push_back(output);
  const auto found = std::ranges::find_if(texts, can_turn_up_by_chance);
  return found == texts.end() ? "" : *found;
}

}  // namespace

std::vector<Finding> check(const Run& run) {
  std::vector<Finding> findings = Checker(run, Fit::any_part).judge();
  const std::string short_text = first_short_text(run.expect);
  if (short_text.empty() || std::ranges::equal(findings, Checker(run, Fit::whole_text).judge(), {},
                                               &Finding::kind, &Finding::kind))
    return findings;
  throw InputError(fmt::format(
      "'{}' is so short that a count, a time or an id in a result could be taken for it, and that "
      "would change the verdict. Give each job a text of at least 4 characters, such as order-1, "
      "or a number of at least 6 digits.",
      printable(short_text, 80)));
}

std::string doubt_in(const Run& run) {
  Checker checker(run, Fit::any_part);
  const auto fails = [](const Finding& finding) { return finding.fails(false); };
  return std::ranges::any_of(checker.judge(), fails) ? "" : checker.doubt();
}

std::string cause_of(const Run& run, const Finding& finding) {
  const Tracer tracer(run);
  std::set<std::string> deeds;
  // A loop is told by what goes round, and not by how it began.
  const std::size_t first = finding.kind == FindingKind::looping ? run.history.size() / 2 : 0;
  for (const Entry& entry : std::span(run.history).subspan(first)) {
    if (entry.caller.empty() || !entry.error.empty() || entry.kind == Entry::Kind::fault) continue;
    for (const Subject& subject : entry.subjects) {
      if (std::ranges::count(tracer.jobs_of(entry, subject), finding.subject) == 0) continue;
      if (subject.dequeue_count > 1) deeds.emplace("redelivery");
      // Renewals and reads come and go with the timing.
      const bool changes =
          entry.kind == Entry::Kind::request || info(entry.operation).effect == Effect::writes;
      if (changes && entry.operation != Operation::update_message)
        deeds.insert(fmt::format("{} {}", info(entry.operation).name, entry.resource));
    }
  }
  return fmt::format("{}", fmt::join(deeds, "\n"));
}

}  // namespace lazuli::sim
