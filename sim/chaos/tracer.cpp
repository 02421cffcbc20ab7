#include "sim/chaos/tracer.hpp"

#include <boost/json/parse.hpp>

#include "base/crypto.hpp"
#include "base/inflate.hpp"
#include "base/text/glob.hpp"
#include "base/text/text.hpp"

namespace lazuli::sim {
namespace {

/// A job is looked for in this much of each upload.
constexpr std::uint64_t kMostContentRead = std::uint64_t{16} << 20;
/// Celery puts gzip in base64 in JSON in base64.
constexpr int kMostLayers = 5;
constexpr std::size_t kShortestTellingText = 4;
constexpr std::size_t kShortestTellingNumber = 6;

struct Match {
  const std::string* name;
  std::size_t start;
  bool whole_word;

  [[nodiscard]] std::size_t end() const { return start + name->size(); }
};

bool is_word_letter(std::string_view text, std::size_t place) {
  return place < text.size() && (is_digit(text[place]) || is_lower(to_lower(text[place])));
}

/// `order-1` is not found in `order-10`. Parts of words count only if nothing else is there.
Names names_in(std::string_view text, const Names& names, Fit fit) {
  if (fit == Fit::whole_text) return {};
  std::vector<Match> matches;
  for (const std::string& name : names) {
    std::size_t start = name.empty() ? std::string_view::npos : text.find(name);
    for (int seen = 0; start != std::string_view::npos && seen < 100;
         start = text.find(name, start + 1), ++seen) {
      const auto digit_at = [&](std::size_t place) {
        return place < text.size() && is_digit(text[place]);
      };
      const std::size_t last = start + name.size() - 1;
      if ((digit_at(start) && digit_at(start - 1)) || (digit_at(last) && digit_at(last + 1)))
        continue;
      matches.push_back({.name = &name,
                         .start = start,
                         .whole_word = !is_word_letter(text, start - 1) &&
                                       !is_word_letter(text, start + name.size())});
    }
  }
  const bool whole_words_only =
      fit == Fit::whole_word || std::ranges::any_of(matches, &Match::whole_word);
  Names found;
  for (const Match& match : matches) {
    const auto covers = [&](const Match& other) {
      return other.name != match.name && other.start <= match.start && other.end() >= match.end();
    };
    if ((whole_words_only && !match.whole_word) || std::ranges::any_of(matches, covers)) continue;
    if (found.empty() || found.back() != *match.name) found.push_back(*match.name);
  }
  return found;
}

void collect_strings(const boost::json::value& value, Names& strings) {
  if (value.is_string()) strings.emplace_back(value.get_string());
  if (value.is_array()) {
    for (const auto& item : value.get_array()) collect_strings(item, strings);
  }
  if (value.is_object()) {
    for (const auto& field : value.get_object()) collect_strings(field.value(), strings);
  }
}

void add_new(Names& names, Names more) {
  for (std::string& name : more) {
    if (std::ranges::count(names, name) == 0) names.push_back(std::move(name));
  }
}

Names names_under(std::string_view text, const Names& names, Fit fit, int layers) {
  if (const auto exact = std::ranges::find(names, text); exact != names.end()) return {*exact};
  if (layers == 0) return names_in(text, names, fit);
  if (const std::optional<std::string> inflated = inflate(text, kMostContentRead))
    return names_under(*inflated, names, fit, layers - 1);
  // Decoded first, since a short name can turn up in base64 by chance.
  const std::optional<std::string> decoded = out_of_base64(text);
  Names found = decoded ? names_under(*decoded, names, fit, layers - 1) : Names{};
  if (fit == Fit::whole_text) return found;
  if (found.empty()) found = names_in(text, names, fit);
  const bool is_escaped = text.find('\\') != std::string_view::npos;
  if ((!found.empty() && !is_escaped) || text.find('"') == std::string_view::npos) return found;
  Names strings;
  boost::system::error_code not_json;
  collect_strings(boost::json::parse(text, not_json), strings);
  for (const std::string& string : strings)
    add_new(found, names_under(string, names, found.empty() ? fit : Fit::whole_word, layers - 1));
  return found;
}

}  // namespace

Names names_within(std::string_view text, const Names& names, Fit fit) {
  return names_under(text, names, fit, kMostLayers);
}

bool can_turn_up_by_chance(std::string_view name) {
  const bool is_number = name.find_first_not_of("0123456789.,:+- ") == std::string_view::npos;
  return name.size() < (is_number ? kShortestTellingNumber : kShortestTellingText);
}

std::optional<std::string> out_of_base64(std::string_view text) {
  std::optional<std::string> decoded = from_base64(text);
  if (decoded && !is_xml_text(*decoded) && !inflate(*decoded, 1)) decoded.reset();
  return decoded;
}

std::string head_of(const Content& content) { return content.slice(0, kMostContentRead).bytes(); }

Tracer::Tracer(const Run& run, Fit short_names) : run_(&run), jobs_(run.expect.jobs) {
  jobs_.insert(jobs_.end(), run.expect.offered.begin(), run.expect.offered.end());
  for (const Entry& entry : run.history) {
    if (entry.kind == Entry::Kind::accepted || entry.kind == Entry::Kind::outcome)
      jobs_.push_back(entry.note);
    for (const Subject& subject : entry.subjects) {
      if (is_about_blobs(entry)) {
        std::vector<Content>& uploads = uploads_[path_of(entry, subject)];
        if (entry.error.empty() && subject.content.size() != 0) uploads.push_back(subject.content);
      } else if (is_about_messages(entry) && entry.error.empty() && !subject.text.empty()) {
        texts_[subject.name] = subject.text;
      }
    }
  }
  std::ranges::sort(jobs_);
  jobs_.erase(std::ranges::unique(jobs_).begin(), jobs_.end());
  const auto follow = [&](const std::string& text) {
    const bool must_be_whole = short_names == Fit::whole_text && can_turn_up_by_chance(text);
    (must_be_whole ? whole_texts_ : inner_texts_).push_back(text);
  };
  std::ranges::for_each(jobs_, follow);
  for (const auto& [output, job] : run.expect.outputs) follow(output);
}

Names Tracer::jobs_in(std::string_view text) const {
  Names found = names_within(text, inner_texts_);
  if (!whole_texts_.empty()) add_new(found, names_within(text, whole_texts_, Fit::whole_text));
  const auto& outputs = run_->expect.outputs;
  if (outputs.empty()) return found;
  Names jobs;
  for (const std::string& name : found)
    add_new(jobs, {outputs.contains(name) ? outputs.at(name) : name});
  return jobs;
}

Names Tracer::jobs_behind(std::string_view text) const {
  Names found = jobs_in(text);
  if (!found.empty()) return found;
  for (const std::string& path : payloads_in(text)) {
    for (std::string& job : jobs_in_blob(path)) found.push_back(std::move(job));
  }
  return found;
}

Names Tracer::jobs_in_blob(const std::string& path) const {
  Names found = jobs_in(cut(path, '/').second);
  const auto uploads = uploads_.find(path);
  if (!found.empty() || uploads == uploads_.end()) return found;
  for (const Content& content : uploads->second) add_new(found, jobs_in(head_of(content)));
  return found;
}

Names Tracer::jobs_around_blob(const std::string& path) const {
  Names found = jobs_in_blob(path);
  const Names name{std::string(cut(path, '/').second)};
  for (auto text = texts_.begin(); found.empty() && text != texts_.end(); ++text) {
    if (!names_within(text->second, name, Fit::whole_word).empty()) found = jobs_in(text->second);
  }
  return found;
}

Names Tracer::jobs_of(const Entry& entry, const Subject& subject) const {
  if (is_about_blobs(entry)) return jobs_around_blob(path_of(entry, subject));
  if (is_about_messages(entry))
    return jobs_behind(subject.text.empty() ? text_of(subject.name) : subject.text);
  Names found = jobs_in(subject.name);
  add_new(found, jobs_in(subject.text));
  return found;
}

Names Tracer::payloads_in(std::string_view text) const {
  Names names;
  for (const auto& [path, uploads] : uploads_) {
    const std::string name(cut(path, '/').second);
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  names = names_within(text, names, Fit::whole_word);
  Names paths;
  for (const auto& [path, uploads] : uploads_) {
    if (std::ranges::count(names, cut(path, '/').second) != 0 && !is_outcome_blob(path))
      paths.push_back(path);
  }
  return paths;
}

std::string_view Tracer::text_of(const std::string& id) const {
  const auto found = texts_.find(id);
  return found == texts_.end() ? std::string_view() : found->second;
}

bool Tracer::is_outcome_blob(const std::string& path) const {
  return std::ranges::any_of(run_->expect.reach_blobs,
                             [&](const std::string& glob) { return matches_glob(glob, path); });
}

}  // namespace lazuli::sim
