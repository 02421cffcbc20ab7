#include "sim/chaos/results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <optional>

#include "base/text/text.hpp"
#include "sim/chaos/result_text.hpp"

namespace lazuli::sim {
namespace {

/// Of a longer result only the name is compared.
constexpr std::size_t kLongestCompared = std::size_t{64} << 10;

constexpr auto kSignsOfFailure = std::to_array<std::string_view>(
    {"error", "fail", "exception", "traceback", "refus", "reject", "denied", "forbidden",
     "unavailable", "timeout", "abort", "poison", "deadletter"});

bool tells_of_failure(const std::string& word) {
  const std::string lower = to_lower(word);
  return std::ranges::any_of(kSignsOfFailure, [&](std::string_view sign) {
    return lower.find(sign) != std::string::npos;
  });
}

/// One message, request, blob or entity that was a job's outcome, as the run leaves it.
struct Remnant {
  enum class State : std::uint8_t { there, overwritten, deleted };

  State state = State::there;
  /// How a sentence shows it.
  std::string label{};
  ResultWords words{};
};

/// By what tells them apart in their place.
using Remnants = std::map<std::string, Remnant>;

Remnant remnant_of(const Run& run, const Tracer& tracer, const std::string& job,
                   const Outcomes::Write& write) {
  const auto& [entry, subject] = write;
  const std::string name = is_about_messages(*entry) ? "" : subject->name;
  const bool is_stored = entry->kind == Entry::Kind::call && !is_about_messages(*entry);
  const std::optional<std::string> content =
      is_stored ? final_text(*entry, *subject, run.state) : subject->text;
  if (!content) return {.state = Remnant::State::deleted, .label = printable(name, 80)};
  const auto holds_job = [&](std::string_view text) {
    return std::ranges::count(tracer.jobs_in(text), job) != 0;
  };
  if (is_stored && !holds_job(name) && !holds_job(*content))
    return {.state = Remnant::State::overwritten, .label = printable(name, 80)};
  std::string text = readable_text(*content, kLongestCompared);
  if (!name.empty()) text.insert(0, text.empty() ? name : name + ": ");
  Remnant remnant{.label = printable(text, 120)};
  for (const std::string& each : tracer.jobs()) boost::replace_all(text, each, " ");
  remnant.words = steady_words_in(text);
  return remnant;
}

Remnants remnants_of(const Run& run, const Tracer& tracer, const std::string& job,
                     const Outcomes::Arrivals& arrivals) {
  Remnants remnants;
  for (const auto& [part, write] : arrivals.parts)
    remnants[part] = remnant_of(run, tracer, job, write);
  return remnants;
}

/// Holds one job's results in one place against the usual ones.
class Comparison {
 public:
  Comparison(const UsualResults& usual, const std::string& place) {
    for (const auto& [job, places] : usual) {
      if (!places.contains(place)) continue;
      for (const ResultWords& words : places.at(place)) {
        forms_.push_back(&words);
        known_.insert(words.begin(), words.end());
      }
    }
  }

  [[nodiscard]] Departure of(const std::vector<ResultWords>& owed, const Remnants& left) const {
    std::vector<const Remnant*> ordinary;
    std::vector<const Remnant*> odd;
    std::vector<const Remnant*> gone;
    for (const auto& [part, remnant] : left) {
      const bool is_ordinary = has_a_usual_form(remnant) && !names_a_failure(remnant);
      (remnant.state != Remnant::State::there ? gone
       : is_ordinary                          ? ordinary
                                              : odd)
          .push_back(&remnant);
    }
    const auto is_missing = [&](const ResultWords& words) {
      return std::ranges::none_of(ordinary, [&](const Remnant* remnant) {
        return std::ranges::includes(remnant->words, words);
      });
    };
    const bool lacks_a_form = std::ranges::any_of(owed, is_missing);
    if (!lacks_a_form && ordinary.size() >= owed.size()) return {};
    // Any one of them may be the result in a new form, so the mildest reading counts.
    Departure mildest;
    for (const Remnant* remnant : odd.empty() ? gone : odd) {
      if (mildest.kind != Departure::Kind::doubt) mildest = in_place_of_result(*remnant);
    }
    // How many blobs gather a job depends on its turn.
    if (!lacks_a_form) mildest.kind = std::min(mildest.kind, Departure::Kind::doubt);
    return mildest;
  }

 private:
  [[nodiscard]] bool has_a_usual_form(const Remnant& remnant) const {
    return std::ranges::any_of(forms_, [&](const ResultWords* form) {
      return std::ranges::includes(remnant.words, *form);
    });
  }
  [[nodiscard]] bool names_a_failure(const Remnant& remnant) const {
    return std::ranges::any_of(remnant.words, [&](const std::string& word) {
      return !known_.contains(word) && tells_of_failure(word);
    });
  }

  [[nodiscard]] Departure in_place_of_result(const Remnant& remnant) const {
    using enum Departure::Kind;
    if (remnant.state == Remnant::State::overwritten)
      return {.kind = loss, .text = fmt::format("in {} was overwritten", remnant.label)};
    // That may be a clean-up which the run with no fault was too short for.
    if (remnant.state == Remnant::State::deleted)
      return {.kind = doubt, .text = fmt::format("{} was deleted", remnant.label)};
    if (names_a_failure(remnant) && !has_a_usual_form(remnant))
      return {.kind = loss, .text = fmt::format("is only an error report, '{}'", remnant.label)};
    return {.kind = doubt, .text = fmt::format("is '{}'", remnant.label)};
  }

  /// Those of all jobs, since they may swap with the order of the jobs.
  std::vector<const ResultWords*> forms_;
  ResultWords known_;
};

}  // namespace

UsualResults usual_results(const Run& run, const Tracer& tracer, const Outcomes& outcomes) {
  std::map<std::pair<std::string, std::string>, Remnants> all;
  // Such as a blob of the latest job, in which no job's result is meant to stay.
  std::set<std::pair<std::string, std::string>> passing;
  for (const auto& [job, tally] : outcomes.by_job()) {
    for (const auto& [place, arrivals] : tally.places) {
      const Remnants& remnants = all[{job, place}] = remnants_of(run, tracer, job, arrivals);
      for (const auto& [part, remnant] : remnants) {
        if (remnant.state != Remnant::State::there) passing.emplace(place, part);
      }
    }
  }
  UsualResults usual;
  for (const auto& [where, remnants] : all) {
    const auto& [job, place] = where;
    for (const auto& [part, remnant] : remnants) {
      if (!passing.contains({place, part})) usual[job][place].push_back(remnant.words);
    }
  }
  return usual;
}

Departure departure_of(const Run& run, const Tracer& tracer, const std::string& job,
                       const Outcomes::Tally& tally) {
  const UsualResults& usual = run.expect.usual_results;
  Departure worst;
  if (!usual.contains(job)) return worst;
  for (const auto& [place, owed] : usual.at(job)) {
    if (!tally.places.contains(place)) continue;
    Departure departure =
        Comparison(usual, place).of(owed, remnants_of(run, tracer, job, tally.places.at(place)));
    if (departure.kind > worst.kind) worst = std::move(departure);
  }
  return worst;
}

}  // namespace lazuli::sim
