#include "sim/chaos/results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <iterator>
#include <optional>

#include "base/text/text.hpp"
#include "lazuli/search.hpp"
#include "sim/chaos/result_text.hpp"

namespace lazuli::sim {
namespace {

/// Of a longer result only the name is compared.
constexpr std::size_t kLongestCompared = std::size_t{64} << 10;

constexpr std::size_t kMostWordsNamed = 6;

/// A log may gain lines and a list items, but neither should lose any.
bool fits(const ResultForm& form, const ResultForm& usual) {
  return form.words == usual.words && form.numbers >= usual.numbers;
}

Names words_only_in(const ResultForm& form, const ResultForm& other) {
  Names words;
  std::ranges::set_difference(form.words, other.words, std::back_inserter(words));
  return words;
}

std::string difference_of(const ResultForm& form, const std::vector<ResultForm>& usual) {
  const ResultForm& nearest = *std::ranges::min_element(usual, {}, [&](const ResultForm& each) {
    return words_only_in(form, each).size() + words_only_in(each, form).size();
  });
  Names clauses;
  const auto add = [&](std::string_view verb, Names words) {
    if (words.size() > kMostWordsNamed) {
      words.resize(kMostWordsNamed);
      words.emplace_back("…");
    }
    if (!words.empty())
      clauses.push_back(printable(fmt::format("{} '{}'", verb, fmt::join(words, " ")), 120));
  };
  add("has", words_only_in(form, nearest));
  add("lacks", words_only_in(nearest, form));
  return clauses.empty() ? "has fewer numbers" : fmt::format("{}", fmt::join(clauses, " and "));
}

/// One message, request, blob or entity that was a job's outcome, as the run leaves it.
struct Remnant {
  enum class State : std::uint8_t { there, given_to_another, removed };

  State state = State::there;
  /// Empty for a message.
  std::string name{};
  ResultForm form{};
  /// How many jobs it gathers.
  std::size_t jobs = 1;
};

/// Only a name can be trusted in this. A good result's text may well tell of an earlier failure.
bool names_a_failure(const Remnant& remnant, const std::vector<ResultForm>& usual) {
  constexpr auto kSigns =
      std::to_array<std::string_view>({"error", "fail", "exception", "poison", "deadletter"});
  return std::ranges::any_of(words_in(cut(remnant.name, '?').first), [&](const std::string& word) {
    const auto has = [lower = to_lower(word)](std::string_view sign) {
      return lower.starts_with(sign);
    };
    const auto is_in = [&](const ResultForm& form) { return form.words.contains(word); };
    return is_in(remnant.form) && std::ranges::none_of(usual, is_in) &&
           std::ranges::any_of(kSigns, has);
  });
}

/// By what tells them apart in their place.
using Remnants = std::map<std::string, Remnant>;

/// A blob or an entity, and so not a message or a request.
bool is_stored(const Outcomes::Write& write) {
  return write.first->kind == Entry::Kind::call && !is_about_messages(*write.first);
}

Remnant remnant_of(const Run& run, const Tracer& tracer, const std::string& job,
                   const Outcomes::Write& write) {
  const auto& [entry, subject] = write;
  Remnant remnant{.name = is_about_messages(*entry) ? "" : subject->name};
  const std::optional<std::string> content =
      is_stored(write) ? final_text(*entry, *subject, run.state) : subject->text;
  const auto holds_job = [&](std::string_view text) {
    return std::ranges::count(tracer.jobs_in(text), job) != 0;
  };
  if (!content) {
    remnant.state = Remnant::State::removed;
  } else if (is_stored(write) && !holds_job(remnant.name) && !holds_job(*content)) {
    remnant.state = tracer.jobs_in(*content).empty() ? Remnant::State::removed
                                                     : Remnant::State::given_to_another;
  } else {
    std::string text = remnant.name + " " + readable_text(*content, kLongestCompared);
    for (const std::string& each : tracer.jobs()) boost::replace_all(text, each, " ");
    remnant.form = form_of(text);
    remnant.jobs = std::max<std::size_t>(tracer.jobs_in(*content).size(), 1);
  }
  return remnant;
}

Remnants remnants_of(const Run& run, const Tracer& tracer, const std::string& job,
                     const Outcomes::Arrivals& arrivals) {
  Remnants remnants;
  for (const auto& [part, write] : arrivals.parts)
    remnants[part] = remnant_of(run, tracer, job, write);
  return remnants;
}

Departure in_place_of(const std::vector<ResultForm>& usual, const Remnant& remnant,
                      const std::string& place) {
  using enum Departure::Kind;
  const std::string where = remnant.name.empty() ? place : printable(remnant.name, 80);
  if (remnant.state == Remnant::State::given_to_another)
    return {.kind = loss, .text = fmt::format("in {} was overwritten by another job's", where)};
  // That may be a clean-up which the run with no fault was too short for.
  if (remnant.state == Remnant::State::removed)
    return {.kind = doubt, .text = fmt::format("in {} was removed", where)};
  if (names_a_failure(remnant, usual))
    return {.kind = loss, .text = "is only an error report, " + where};
  return {.kind = doubt,
          .text = fmt::format("in {} {}", where, difference_of(remnant.form, usual))};
}

/// For one job's results in one place.
Departure departure_from(const std::vector<ResultForm>& usual, const Remnants& left,
                         const std::string& place) {
  std::vector<const Remnant*> ordinary;
  std::vector<const Remnant*> odd;
  std::vector<const Remnant*> gone;
  for (const auto& [part, remnant] : left) {
    const auto is_its = [&own = remnant.form](const ResultForm& form) { return fits(own, form); };
    if (remnant.state != Remnant::State::there) {
      gone.push_back(&remnant);
    } else {
      (std::ranges::any_of(usual, is_its) ? ordinary : odd).push_back(&remnant);
    }
  }
  const bool lacks_a_form = std::ranges::any_of(usual, [&](const ResultForm& form) {
    return std::ranges::none_of(ordinary,
                                [&](const Remnant* each) { return fits(each->form, form); });
  });
  if (!lacks_a_form && ordinary.size() >= usual.size()) return {};
  // Any one of them may be the result in a new form, so the mildest reading counts.
  Departure mildest;
  for (const Remnant* remnant : odd.empty() ? gone : odd) {
    if (mildest.kind != Departure::Kind::doubt) mildest = in_place_of(usual, *remnant, place);
  }
  // How many blobs gather a job depends on its turn.
  if (!lacks_a_form) mildest.kind = std::min(mildest.kind, Departure::Kind::doubt);
  return mildest;
}

}  // namespace

UsualResults usual_results(const Run& run, const Tracer& tracer, const Outcomes& outcomes) {
  std::map<std::pair<std::string, std::string>, Remnants> all;
  // Such as a blob of the latest job, in which no job's result is meant to stay.
  std::set<std::pair<std::string, std::string>> passing;
  for (const auto& [job, tally] : outcomes.by_job()) {
    for (const auto& [place, arrivals] : tally.places) {
      const bool any_step_counts = run.expect.empty_blobs_count;
      if (arrivals.parts.empty() || (any_step_counts && is_stored(arrivals.parts.begin()->second)))
        continue;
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
      if (passing.contains({place, part})) continue;
      // After a fault the job may be alone in its batch.
      usual[job][place].push_back(
          {.words = remnant.form.words, .numbers = remnant.form.numbers / remnant.jobs});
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
        departure_from(owed, remnants_of(run, tracer, job, tally.places.at(place)), place);
    if (departure.kind > worst.kind) worst = std::move(departure);
  }
  return worst;
}

}  // namespace lazuli::sim
