#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "base/text/quantity.hpp"
#include "base/text/text.hpp"
#include "base/text/text_table.hpp"
#include "sim/chaos/catalogue.hpp"
#include "sim/report/costs.hpp"
#include "sim/report/findings.hpp"

namespace lazuli::sim {
namespace {

using Verdict = SearchResult::Verdict;

/// Of one cause's schedules, in the terminal and on a page.
constexpr std::size_t kMostListed = 100;
constexpr std::size_t kMostUnjudgedNamed = 5;

std::string number(std::int64_t count) { return count_text(static_cast<double>(count)); }

std::string shell_word(const std::string& word) {
  const auto is_plain = [](char letter) {
    return is_digit(letter) || is_lower(to_lower(letter)) ||
           std::string_view("-_./:@=,+").find(letter) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  return "'" + boost::replace_all_copy(word, "'", R"('\'')") + "'";
}

std::string counts_text(const SearchResult& result, bool failures) {
  std::vector<std::string> parts;
  for (std::size_t index = 0; index < kFindingNames.size(); ++index) {
    const auto kind = static_cast<FindingKind>(index);
    if (result.count(kind) != 0 && has_failed_with(result, kind) == failures)
      parts.push_back(fmt::format("{} {}", name_of(kind), number(result.count(kind))));
  }
  return parts.empty() ? "-" : fmt::format("{}", fmt::join(parts, ", "));
}

std::string circumstances_of(const Schedule& schedule) {
  if (!schedule.faults.empty()) return plural(std::ssize(schedule.faults), "fault");
  return schedule.order.empty() ? "no fault at all" : "no fault, in another order of calls";
}

report::Tone tone_of(const SearchResult& result) {
  return result.passed() ? report::Tone::good : report::Tone::bad;
}

report::Step::Kind kind_of(const StoryLine& line) {
  using enum StepFault;
  using Kind = report::Step::Kind;
  if (line.fault == crash_before) return Kind::crash_before;
  if (line.fault == crash_after || line.fault == crash_waiting) return Kind::crash_after;
  if (line.fault == lost_reply) return Kind::reply_lost;
  if (line.fault == lost_signal) return Kind::lost;
  if (line.fault == stall) return Kind::stall;
  return line.failed || error_of(line.fault) != nullptr ? Kind::refused : Kind::done;
}

report::Sequence sequence_of(const Example& example) {
  report::Sequence sequence{.conclusion = printable(example.finding.conclusion, 600)};
  for (const StoryLine& line : example.story) {
    sequence.steps.push_back({.time = line.time,
                              .actor = line.actor,
                              .target = line.fault == StepFault::sigterm ? "" : line.target,
                              .text = line.text,
                              .kind = kind_of(line),
                              .is_fault = line.is_fault});
  }
  return sequence;
}

void add_reasons_to_doubt(const SearchResult& result, std::vector<std::string>& notes) {
  if (result.shards > 1) {
    notes.push_back(fmt::format("This is shard {} of {}. The other shards have the other faults.",
                                result.shard, result.shards));
  }
  if (result.cut_short()) {
    notes.push_back(fmt::format("{} cut the search short, so there may be more to find.",
                                result.interrupted ? "The time limit or a signal" : "A budget"));
  }
  for (std::size_t index = 0; index < std::min(result.unjudged.size(), kMostUnjudgedNamed);
       ++index) {
    notes.push_back(fmt::format("Schedule {} could not be judged: {}.",
                                result.unjudged[index].first, result.unjudged[index].second));
  }
  if (result.unjudged.size() > kMostUnjudgedNamed)
    notes.push_back(fmt::format("Nor could {} more.", result.unjudged.size() - kMostUnjudgedNamed));
  if (!result.remedy.empty()) notes.push_back(result.remedy);
  if (result.diverged != 0) {
    notes.emplace_back(
        result.coverage.front().stage == "replay"
            ? "A fix often changes a program's steps. To check one, search again without --replay."
            : "The program's steps differ from run to run. Look for something that runs share, "
              "such "
              "as a file outside $LAZULI_RUN_DIR, or for threads that race in memory.");
  }
  if (result.broken) {
    notes.emplace_back("The run with no fault went wrong, so no fault was tried.");
  } else if (result.faults_fired == 0 && result.verdict() != SearchResult::Verdict::failed) {
    notes.emplace_back("No fault fired, so nothing was proved.");
  }
}

std::vector<TextRow> rows_of(const std::vector<Inquiry>& inquiries) {
  std::vector<TextRow> rows{
      {"pattern and variant", "result", "failures", "also seen", "schedules"}};
  for (const Inquiry& inquiry : inquiries) {
    const SearchResult& result = inquiry.result;
    rows.push_back({std::string(cut(inquiry.title, ':').first),
                    std::string(name_of(result.verdict())), counts_text(result, true),
                    counts_text(result, false),
                    number(result.schedules) + (result.cut_short() ? " (cut short)" : "")});
  }
  return rows;
}

report::Report report_of(const Inquiry& inquiry) {
  const SearchResult& result = inquiry.result;
  report::Report whole{.title = "Fault search",
                       .answer = answer_of(result),
                       .tone = tone_of(result),
                       .subject = inquiry.title};
  for (const Example& example : result.examples)
    whole.sections.push_back(cause_section(inquiry, example, kMostListed));
  std::vector<report::Block>& blocks = whole.sections.emplace_back().blocks;
  for (const std::string& note : coverage_notes(result)) {
    blocks.push_back(blocks.empty() ? report::Block(report::Paragraph{note})
                                    : report::Warning{note});
  }
  const bool failed = result.verdict() == Verdict::failed;
  blocks.emplace_back(
      report::Paragraph{fmt::format("Result: {}{}.", name_of(result.verdict()),
                                    failed ? " (" + counts_text(result, true) + ")" : "")});
  return whole;
}

}  // namespace

std::string Inquiry::replay_command(const Example& example) const {
  std::vector<std::string> words = command;
  words.insert(words.end(), {"--replay", example.schedule.text()});
  if (result.exactly_once) words.emplace_back("--exactly-once");
  if (!program.empty()) words.emplace_back("--");
  words.insert(words.end(), program.begin(), program.end());
  std::ranges::transform(words, words.begin(), shell_word);
  return fmt::format("{}", fmt::join(words, " "));
}

Inquiry inquire(const Variant& variant, const SearchOptions& options) {
  return {.title = fmt::format("{} {}: {}", variant.pattern, variant.name, variant.summary),
          .command = {"lazuli", "chaos", "--pattern", std::string(variant.pattern), "--variant",
                      std::string(variant.name)},
          .result = search(variant.make(), options),
          .is_flawed = variant.name != "safe"};
}

std::string_view name_of(SearchResult::Verdict verdict) {
  constexpr std::array kNames{"passed", "failed", "inconclusive"};
  return kNames.at(static_cast<std::size_t>(verdict));
}

bool has_failed_with(const SearchResult& result, FindingKind kind) {
  return std::ranges::any_of(result.examples, [&](const Example& example) {
    return example.finding.kind == kind && example.finding.fails(result.exactly_once);
  });
}

std::string answer_of(const SearchResult& result) {
  const std::string part = fmt::format(
      "{}{}{}", plural(result.schedules, "schedule"),
      result.shards > 1 ? fmt::format(" of shard {}/{}", result.shard, result.shards) : "",
      result.cut_short() ? ", in a search that was cut short" : "");
  if (result.verdict() == Verdict::failed) {
    const Example& first = result.examples.front();
    return fmt::format("Failed, with {}: {}.", circumstances_of(first.schedule),
                       printable(first.finding.conclusion, 200));
  }
  if (result.verdict() == Verdict::inconclusive) {
    return fmt::format("Inconclusive after {}: {}.", part,
                       !result.unjudged.empty()
                           ? number(std::ssize(result.unjudged)) + " could not be judged"
                       : result.cut_short() ? "some faults were not tried"
                                            : "no fault fired");
  }
  std::string answer = "Passed " + part;
  if (result.count(FindingKind::stopped) != 0)
    answer += ", but only because a program that stops while work waits was started again";
  if (result.count(FindingKind::duplicated) != 0)
    answer += "; an outcome can happen twice, which --exactly-once would fail";
  return answer + ".";
}

std::vector<std::string> coverage_notes(const SearchResult& result) {
  std::vector<std::string> stages;
  stages.reserve(result.coverage.size());
  for (const Coverage& stage : result.coverage) {
    stages.push_back(stage.stage + ": " + number(stage.run) +
                     (stage.run < stage.planned ? " of " + number(stage.planned) : ""));
  }
  std::vector notes{fmt::format("Schedules run: {} ({}). Faults fired: {}.",
                                number(result.schedules), fmt::join(stages, "; "),
                                number(result.faults_fired))};
  add_reasons_to_doubt(result, notes);
  if (!result.real_time.empty())
    notes.push_back(fmt::format("The search ran on real time, since {}.", result.real_time));
  for (const auto& [program, count] : result.restarts) {
    notes.push_back(fmt::format("{} exited by itself and was restarted, {} in all.", program,
                                plural(count, "time")));
  }
  const auto is_outside = [](const Example& example) { return example.finding.is_outside; };
  if (std::ranges::any_of(result.examples, is_outside)) {
    notes.emplace_back(
        "If the key travels in another header, name it as the service's idempotency_header. If a "
        "repeated request does no harm, set calls_may_repeat = true under [expect].");
  }
  for (const Example& example : result.examples) {
    if (!example.schedule.faults.empty() || example.finding.fails(result.exactly_once)) continue;
    notes.push_back(
        fmt::format("Even with no fault, {}. If that is not meant, fix it and search again.",
                    printable(example.finding.conclusion, 200)));
  }
  return notes;
}

std::string story_text(const Example& example) { return report::text_of(sequence_of(example)); }

report::Section cause_section(const Inquiry& inquiry, const Example& example,
                              std::size_t most_listed) {
  const SearchResult& result = inquiry.result;
  const FindingKind kind = example.finding.kind;
  const bool fails = example.finding.fails(result.exactly_once);
  const std::vector<std::string>& schedules = example.schedules;
  report::Section section{
      .title = fmt::format("{}, in {} of {} schedules{}. With {}:", name_of(kind),
                           number(fails ? std::ssize(schedules) : result.count(kind)),
                           number(result.schedules), fails ? "" : " (not a failure)",
                           circumstances_of(example.schedule)),
      .blocks = {sequence_of(example),
                 report::Code{.label = "Replay:", .text = inquiry.replay_command(example)}},
      .tone = fails ? report::Tone::bad : report::Tone::plain};
  if (!example.repeats) {
    section.blocks.emplace_back(
        report::Warning{"The program behaved differently on replay, and did not show this again."});
  }
  if (schedules.size() < 2) return section;
  const std::span listed = std::span(schedules).first(std::min(most_listed, schedules.size()));
  section.blocks.emplace_back(report::Code{
      .label = listed.size() == schedules.size()
                   ? "Each schedule with this cause:"
                   : fmt::format("The first {} schedules with this cause; --json has all:",
                                 listed.size()),
      .text = fmt::format("{}", fmt::join(listed, "\n"))});
  return section;
}

report::Report inquiries_report(const std::vector<Inquiry>& inquiries) {
  if (inquiries.size() == 1) return report_of(inquiries.front());
  const auto is_amiss = [](const Inquiry& each) {
    return !each.is_flawed && !each.result.passed();
  };
  const bool any_amiss = std::ranges::any_of(inquiries, is_amiss);
  report::Table table{.rows = rows_of(inquiries), .text_columns = 4};
  for (const Inquiry& inquiry : inquiries)
    table.tones.push_back(inquiry.is_flawed ? report::Tone::plain : tone_of(inquiry.result));
  report::Section overview{
      .blocks = {table, report::Note{"Each count is of the schedules that showed it."},
                 report::Code{
                     .label = "For the story behind one:",
                     .text = "lazuli chaos --pattern state-machine --variant delete-then-insert"}}};
  std::vector<std::string> doubts;
  add_reasons_to_doubt(inquiries.back().result, doubts);
  for (const std::string& doubt : doubts) overview.blocks.emplace_back(report::Warning{doubt});
  report::Report whole{.title = "Fault search",
                       .answer = fmt::format("{}. The flawed variants are meant to fail.",
                                             any_amiss ? "Not every safe variant passed"
                                                       : "Each safe variant passed"),
                       .tone = any_amiss ? report::Tone::bad : report::Tone::good,
                       .subject = "The built-in patterns",
                       .sections = {overview}};
  for (const Inquiry& inquiry : inquiries) {
    report::Section stories{.title = inquiry.title, .page_only = true};
    for (const Example& example : inquiry.result.examples) {
      const report::Section cause = cause_section(inquiry, example, kMostListed);
      stories.blocks.emplace_back(report::Heading{.text = cause.title, .tone = cause.tone});
      stories.blocks.insert(stories.blocks.end(), cause.blocks.begin(), cause.blocks.end());
    }
    if (!stories.blocks.empty()) whole.sections.push_back(std::move(stories));
  }
  return whole;
}

std::string inquiries_table(const std::vector<Inquiry>& inquiries) {
  return text_table(rows_of(inquiries), 4);
}

}  // namespace lazuli::sim
