#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "sim/chaos/tracer.hpp"

namespace lazuli::sim {

/// Counts how often each job of a run had its outcome.
class Outcomes {
 public:
  using Write = std::pair<const Entry*, const Subject*>;

  /// What came for one job to one queue, container, table or glob of requests.
  struct Arrivals {
    std::int64_t count = 0;
    /// By what tells them apart, where one that is repeated can be told from another.
    std::map<std::string, Write> parts{};
    /// The requests among them that a service would act on.
    std::int64_t outside_effects = 0;
    /// Whether a blob or entity among them gathers other jobs too.
    bool is_shared = false;
  };

  struct Tally {
    std::int64_t count = 0;
    /// The most often that any one blob of the job was written, in a container of outcomes.
    std::int64_t rewrites = 0;
    /// Whether an empty or partial result was written.
    bool is_begun = false;
    /// The result that took the most writes in this run.
    WholeResult longest{};
    /// By the place's name in a sentence.
    std::map<std::string, Arrivals> places{};
  };

  Outcomes(const Run& run, const Tracer& tracer);

  [[nodiscard]] const std::map<std::string, Tally>& by_job() const { return tallies_; }
  [[nodiscard]] Tally of(const std::string& job) const {
    return tallies_.contains(job) ? tallies_.at(job) : Tally{};
  }
  /// What came where outcomes are expected, but holds no job.
  [[nodiscard]] const std::vector<Write>& strays() const { return strays_; }

 private:
  /// What has been written for one job to one blob or entity.
  struct Progress {
    std::set<std::size_t> parts;
    std::set<std::size_t> all;
    std::set<std::size_t> all_in_words;
    std::set<std::string> words;
    std::int64_t results = 0;
    /// Of the writes before the result was first whole.
    std::set<std::string> early_words;
    /// The last write, if it came after that and says only what those did.
    Write relapse{};
  };

  void read_message(const Entry& entry, const Subject& message);
  void read_request(const Entry& entry, const Subject& request);
  void read_blob(const Entry& entry, const Subject& blob);
  void read_entity(const Entry& entry, const Subject& entity);
  /// Whether the result is whole with this write.
  bool completes(Progress& progress, const std::string& job, std::string_view text,
                 bool is_outcome);
  void count_write(const Entry& entry, const Subject& target, const std::string& job,
                   std::string_view text, bool is_shared);
  void take_back_relapses(const AccountState& state);
  Arrivals& count(const std::string& job, const std::string& place, std::string part, Write write);

  const Expectations* expect_;
  const Tracer* tracer_;
  std::map<std::string, Tally> tallies_;
  std::vector<Write> strays_;
  std::map<std::pair<std::string, std::string>, Progress> progress_;
  std::map<std::string, std::string> contents_;
  std::map<std::string, Names> entity_jobs_;
  std::set<std::pair<std::string, std::string>> idempotency_keys_;
  std::set<std::string> targets_;
};

/// Whether a request only asks.
bool is_read_request(const Subject& request);

}  // namespace lazuli::sim
