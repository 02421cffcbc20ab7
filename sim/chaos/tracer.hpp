#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lazuli/run.hpp"

namespace lazuli::sim {

using Names = std::vector<std::string>;

/// How much of a text a name has to be.
enum class Fit : std::uint8_t { any_part, whole_word, whole_text };

/// Those of `names` that are inside a text, or inside what it decodes to from base64, gzip, zlib or
/// JSON.
Names names_within(std::string_view text, const Names& names, Fit fit = Fit::any_part);
/// Whether a count, a time or an id may well hold the name.
bool can_turn_up_by_chance(std::string_view name);
/// What `text` decodes to, if it is base64 of text, gzip or zlib, and so not base64 by chance.
std::optional<std::string> out_of_base64(std::string_view text);
/// As much of a blob as a job is looked for in.
std::string head_of(const Content& content);

/// Works out which jobs the messages and blobs of a run stand for.
class Tracer {
 public:
  /// `short_names` is for those that `can_turn_up_by_chance`.
  explicit Tracer(const Run& run, Fit short_names = Fit::any_part);

  /// Each once.
  [[nodiscard]] const Names& jobs() const { return jobs_; }
  /// The jobs within a text, by their own texts or those of their outputs.
  [[nodiscard]] Names jobs_in(std::string_view text) const;
  /// Those, or else the jobs in the payloads that the text names.
  [[nodiscard]] Names jobs_behind(std::string_view text) const;
  /// The jobs in a blob's name or content. `path` is `container/blob`.
  [[nodiscard]] Names jobs_in_blob(const std::string& path) const;
  /// Those, or else the jobs in the messages that name the blob.
  [[nodiscard]] Names jobs_around_blob(const std::string& path) const;
  /// The jobs that a message, blob, entity or request stands for.
  [[nodiscard]] Names jobs_of(const Entry& entry, const Subject& subject) const;
  /// The paths of the blobs that a text names, other than outcomes.
  [[nodiscard]] Names payloads_in(std::string_view text) const;
  /// The latest text of a message; empty if the history never shows it.
  [[nodiscard]] std::string_view text_of(const std::string& id) const;
  [[nodiscard]] bool is_outcome_blob(const std::string& path) const;

 private:
  const Run* run_;
  Names jobs_;
  /// The texts of jobs and outputs, by how they have to fit.
  Names inner_texts_;
  Names whole_texts_;
  std::map<std::string_view, std::string_view> texts_;
  /// Every blob that a call named, by path, with all that was ever uploaded to it.
  std::map<std::string, std::vector<Content>> uploads_;
};

/// `container/blob`, for an entry about a blob.
inline std::string path_of(const CallRecord& call, const Subject& blob) {
  return call.resource + "/" + blob.name;
}

inline bool is_about_blobs(const Entry& entry) {
  return info(entry.operation).service() == Service::blob;
}

inline bool is_about_entities(const Entry& entry) {
  return info(entry.operation).service() == Service::table;
}

/// Whether its subjects are messages, or jobs themselves.
inline bool is_about_messages(const Entry& entry) {
  return info(entry.operation).service() == Service::queue && entry.kind != Entry::Kind::request;
}

}  // namespace lazuli::sim
