#include "lazuli/search.hpp"

#include <fmt/format.h>

#include "base/text/text.hpp"
#include "sim/chaos/tracer.hpp"

namespace lazuli::sim {
namespace {

constexpr std::size_t kLongestStory = 30;

/// In each form, `{0}` is the thing and `{1}` the queue or container.
struct Wording {
  std::string_view action;
  std::string_view done;
  std::string_view to_do;
};

constexpr auto kWordings = std::to_array<Wording>({
    {"PutMessage", "put {0} on {1}", "put {0} on {1}"},
    {"GetMessages", "got {0} from {1}", "get {0} from {1}"},
    {"EmptyPoll", "found {1} empty", "poll {1}"},
    {"UpdateMessage", "updated {0} in {1}", "update {0} in {1}"},
    {"DeleteMessage", "deleted {0} from {1}", "delete {0} from {1}"},
    {"PutBlob", "wrote {0} to {1}", "write {0} to {1}"},
    {"PutBlockList", "wrote {0} to {1}", "write {0} to {1}"},
    {"GetBlob", "read {0} from {1}", "read {0} from {1}"},
    {"DeleteBlob", "deleted {0} from {1}", "delete {0} from {1}"},
    {"PeekMessages", "peeked at {1}", "peek at {1}"},
    {"GetQueueMetadata", "looked at the queue {1}", "look at the queue {1}"},
    {"CreateQueue", "made sure of the queue {1}", "make sure of the queue {1}"},
    {"CreateContainer", "made sure of the container {1}", "make sure of the container {1}"},
    {"CreateTable", "made sure of the table {1}", "make sure of the table {1}"},
    {"ListBlobs", "listed {1}", "list {1}"},
    {"GetBlobProperties", "looked for {0} in {1}", "look for {0} in {1}"},
    {"SetBlobMetadata", "set the metadata of {0} in {1}", "set the metadata of {0} in {1}"},
    {"PutBlock", "uploaded a block of {0} in {1}", "upload a block of {0} in {1}"},
    {"AppendBlock", "appended to {0} in {1}", "append to {0} in {1}"},
    {"CopyBlob", "made {0} in {1} as a copy", "make {0} in {1} as a copy"},
    {"LeaseBlob", "asked about the lease on {0} in {1}",
     "take, renew or release the lease on {0} in {1}"},
    {"acquire", "took the lease on {0} in {1}", "take the lease on {0} in {1}"},
    {"renew", "renewed the lease on {0} in {1}", "renew the lease on {0} in {1}"},
    {"change", "changed the lease on {0} in {1}", "change the lease on {0} in {1}"},
    {"release", "released the lease on {0} in {1}", "release the lease on {0} in {1}"},
    {"break", "broke the lease on {0} in {1}", "break the lease on {0} in {1}"},
    {"EmptyBlob", "made {0} in {1}, empty", "make {0} in {1}"},
    {"GetEntity", "read {0} from {1}", "read {0} from {1}"},
    {"QueryEntities", "queried {1}", "query {1}"},
    {"InsertEntity", "inserted {0} into {1}", "insert {0} into {1}"},
    {"UpdateEntity", "replaced {0} in {1}", "replace {0} in {1}"},
    {"MergeEntity", "changed {0} in {1}", "change {0} in {1}"},
    {"InsertOrReplaceEntity", "wrote {0} to {1}", "write {0} to {1}"},
    {"InsertOrMergeEntity", "wrote {0} to {1}", "write {0} to {1}"},
    {"DeleteEntity", "deleted {0} from {1}", "delete {0} from {1}"},
    {"EntityGroupTransaction", "changed {0} in {1}", "change {0} in {1}"},
    {"Call", "called {1} with {0}", "call {1} with {0}"},
    {"Signal", "signalled the workers of {1}", "signal the workers of {1}"},
    {"Accept", "accepted {0}", "accept {0}"},
    {"Outcome", "finished {0}", "finish {0}"},
});

std::string_view action_of(const Entry& entry) {
  switch (entry.kind) {
    case Entry::Kind::call:
      return info(entry.operation).name;
    case Entry::Kind::request:
      return "Call";
    case Entry::Kind::signal:
      return "Signal";
    case Entry::Kind::accepted:
      return "Accept";
    case Entry::Kind::outcome:
      return "Outcome";
    default:
      return entry.note;
  }
}

/// More exact than the action, where the entry allows.
std::string_view wording_key(const Entry& entry) {
  if (!entry.detail.empty()) return entry.detail;
  if (entry.kind != Entry::Kind::call || entry.subjects.empty()) return action_of(entry);
  const Subject& subject = entry.subjects.front();
  const bool is_empty = entry.operation == Operation::put_blob && subject.content.size() == 0;
  return is_empty ? "EmptyBlob" : action_of(entry);
}

bool is_ending(const Entry& entry) {
  using enum Entry::Kind;
  return entry.kind == failure || entry.kind == exit || entry.kind == stop;
}

class Teller {
 public:
  Teller(const Run& run, std::string subject)
      : history_(&run.history), tracer_(run), subject_(std::move(subject)) {}

  std::vector<StoryLine> lines() {
    std::vector<StoryLine> lines;
    for (auto entry = history_->begin(); entry != history_->end(); ++entry) {
      if (told_.contains(&*entry) || entry->caller.empty()) continue;
      const bool is_fault = entry->kind == Entry::Kind::fault;
      if (!is_fault && !is_ending(*entry) && !bears_on_subject(*entry)) continue;
      lines.push_back({.time = entry->time - history_->front().time,
                       .actor = entry->caller,
                       .target = entry->resource,
                       .text = is_fault ? fault_sentence(entry) : sentence(*entry),
                       .is_fault = is_fault || entry->kind == Entry::Kind::failure,
                       .fault = entry->fault,
                       .failed = !entry->error.empty()});
    }
    return lines;
  }

 private:
  using Place = std::vector<Entry>::const_iterator;

  [[nodiscard]] std::string_view text_of(const Subject& message) const {
    return message.text.empty() ? tracer_.text_of(message.name) : message.text;
  }

  [[nodiscard]] bool bears_on_subject(const Entry& entry) const {
    if (subject_.empty() || entry.note == subject_ || entry.kind == Entry::Kind::signal)
      return true;
    if (entry.subjects.empty()) return !entry.error.empty();
    // What holds no job may be the subject in a form that was not recognised, or a lock on it.
    const bool may_matter = entry.operation == Operation::put_message ||
                            entry.kind == Entry::Kind::request ||
                            (entry.operation == Operation::lease_blob &&
                             (!entry.error.empty() || entry.detail == "acquire"));
    if (may_matter && tracer_.jobs_of(entry, entry.subjects.front()).empty()) return true;
    return std::ranges::any_of(entry.subjects, [&](const Subject& subject) {
      return std::ranges::count(tracer_.jobs_of(entry, subject), subject_) != 0 ||
             text_of(subject) == subject_ || path_of(entry, subject) == subject_;
    });
  }

  [[nodiscard]] std::string thing_of(const Entry& entry) const {
    if (entry.kind == Entry::Kind::accepted || entry.kind == Entry::Kind::outcome)
      return printable(entry.note, 60);
    if (entry.subjects.empty()) return is_about_entities(entry) ? "an entity" : "a message";
    std::vector<std::string> names;
    for (const Subject& subject : entry.subjects) {
      const Names jobs = tracer_.jobs_of(entry, subject);
      if (is_about_blobs(entry) || is_about_entities(entry)) {
        const std::string name = printable(subject.name, 60);
        const bool adds_job = jobs.size() == 1 && name.find(jobs.front()) == std::string::npos;
        names.push_back((is_about_blobs(entry) ? "the blob " : "the entity ") + name +
                        (adds_job ? " (for " + printable(jobs.front(), 60) + ")" : ""));
      } else if (action_of(entry) == "Call") {
        names.push_back(printable(subject.name, 60) +
                        (jobs.empty() ? "" : " for " + printable(jobs.front(), 60)));
        if (entry.kind == Entry::Kind::request && !entry.note.empty())
          names.back() += " (idempotency key " + printable(entry.note, 60) + ")";
      } else {
        names.push_back(printable(jobs.empty() ? text_of(subject) : jobs.front(), 60));
      }
      if (subject.dequeue_count > 1)
        names.back() += fmt::format(" (delivery {})", subject.dequeue_count);
    }
    if (names.size() > 4)
      return fmt::format("{} {}", names.size(), is_about_entities(entry) ? "entities" : "messages");
    return fmt::format("{}", fmt::join(names, ", "));
  }

  [[nodiscard]] std::string phrase(const Entry& entry, std::string_view Wording::* form) const {
    const std::string_view action = action_of(entry);
    const auto* wording = std::ranges::find(kWordings, wording_key(entry), &Wording::action);
    if (wording != kWordings.end())
      return fmt::format(fmt::runtime(wording->*form), thing_of(entry), entry.resource);
    return fmt::format("{} {} on {}", form == &Wording::done ? "called" : "call", action,
                       entry.resource.empty() ? "the service" : entry.resource);
  }

  [[nodiscard]] std::string sentence(const Entry& entry) const {
    const std::string& actor = entry.caller;
    if (is_ending(entry)) return actor + " " + printable(entry.note, 220);
    if (entry.error.empty()) return actor + " " + phrase(entry, &Wording::done);
    return fmt::format("{} tried to {}, and got {}", actor, phrase(entry, &Wording::to_do),
                       entry.error);
  }

  /// A fault that lets its step happen is told together with it.
  std::string step_sentence(Place fault) {
    const auto step = std::find_if(fault + 1, history_->end(), [&](const Entry& entry) {
      return entry.caller == fault->caller;
    });
    if (step == history_->end() || action_of(*step) != fault->note ||
        step->kind == Entry::Kind::fault) {
      return fault->caller + " " + phrase(*fault, &Wording::done);
    }
    told_.insert(&*step);
    return sentence(*step);
  }

  std::string fault_sentence(Place fault) {
    const std::string to_do = phrase(*fault, &Wording::to_do);
    switch (fault->fault) {
      case StepFault::crash_before:
        return fmt::format("{} crashed before it could {}", fault->caller, to_do);
      case StepFault::error:
        return fmt::format("{} tried to {}, and got 503 ServerBusy", fault->caller, to_do);
      case StepFault::outage:
        return fmt::format("{} tried to {}, and got 503 ServerBusy then and on each retry",
                           fault->caller, to_do);
      case StepFault::refused:
        return fmt::format("{} tried to {}, and got 403 AuthorizationFailure", fault->caller,
                           to_do);
      case StepFault::sigterm:
        return fault->caller + " was sent SIGTERM " +
               (fault->note == "Wait" ? "while it waited" : "as it was about to " + to_do);
      case StepFault::crash_waiting:
        return fault->note == "Wait" ? fault->caller + " crashed while it waited"
                                     : step_sentence(fault) + ", and crashed while it worked";
      case StepFault::stall:
        return fmt::format("{} stalled, past any visibility timeout, as it was about to {}",
                           fault->caller, to_do);
      case StepFault::crash_after:
        return step_sentence(fault) + ", then crashed";
      case StepFault::lost_reply:
        return step_sentence(fault) + ", but the reply was lost";
      case StepFault::lost_signal:
        return step_sentence(fault) + ", but the signal was lost";
      case StepFault::late_signal:
        return step_sentence(fault) + ", but the signal came late";
      default:
        return step_sentence(fault) + ", and the signal came twice";
    }
  }

  const std::vector<Entry>* history_;
  Tracer tracer_;
  std::string subject_;
  std::set<const Entry*> told_;
};

}  // namespace

std::string printable(std::string_view text, std::size_t limit) {
  // No character takes more than four bytes.
  std::string shown = valid_utf8(text.substr(0, 4 * (limit + 1)));
  std::ranges::replace_if(
      shown, [](char byte) { return static_cast<unsigned char>(byte) < 0x20 || byte == 0x7F; },
      ' ');
  std::size_t characters = 0;
  const auto past_limit = std::ranges::find_if(shown, [&](char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0) != 0x80 && ++characters > limit;
  });
  return past_limit == shown.end() ? shown : std::string(shown.begin(), past_limit) + "…";
}

std::vector<StoryLine> tell(const Run& run, const std::string& subject) {
  std::vector<StoryLine> all = Teller(run, subject).lines();
  if (all.size() <= kLongestStory) return all;
  std::vector<StoryLine> kept;
  std::size_t skipped = 0;
  for (std::size_t index = 0; index < all.size(); ++index) {
    const bool near_an_end = index < kLongestStory / 2 || index + (kLongestStory / 4) >= all.size();
    const bool has_room = all[index].is_fault && kept.size() < kLongestStory;
    if (!near_an_end && !has_room) {
      ++skipped;
      continue;
    }
    if (skipped == 1) kept.push_back(std::move(all[index - std::exchange(skipped, 0)]));
    if (skipped != 0)
      kept.push_back({.time = kept.back().time,
                      .text = fmt::format("… {} more steps …", std::exchange(skipped, 0))});
    kept.push_back(std::move(all[index]));
  }
  return kept;
}

}  // namespace lazuli::sim
