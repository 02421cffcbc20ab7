#include "tests/patterns/support.hpp"

namespace lazuli {
namespace {

class WorkTicket : public PatternTest {
 protected:
  std::string send(std::size_t size) {
    return run([&](Context& context) {
      return send_job(context, options, {.id = "job", .payload = std::string(size, '\xFF')});
    });
  }
  void start_worker(Duration work = {}) {
    start_consumer({.queue = "jobs", .strategy = Strategy::fixed(1s)},
                   job_handler(options, [this, work](Context& context, const Job& job) {
                     return note(context, std::to_string(std::ranges::count(job.payload, '\xFF')),
                                 work);
                   }));
  }
  std::uint64_t take_transactions() {
    const Counters counters = account.counters();
    account.reset_counters();
    return counters.transactions - counters.empty_polls;
  }

  TicketOptions options{.queue = "jobs", .container = "files", .message_limit = 8192};
};

TEST_F(WorkTicket, TakesTwoTransactionsToSendTwoToFetchAndTwoToCleanUp) {
  EXPECT_EQ(send(100'000), "ok");
  EXPECT_EQ(take_transactions(), 2);
  start_worker(5s);
  simulator.run_for(1s);
  EXPECT_EQ(take_transactions(), 2);
  simulator.run_for(10s);
  EXPECT_EQ(take_transactions(), 2);
  EXPECT_THAT(handled, ElementsAre("100000"));
  EXPECT_EQ(count() + blobs(), 0);
}

TEST_F(WorkTicket, CountsTheEnvelopeAndBase64AgainstTheLimit) {
  // {"id":"job","data":""} takes 22 bytes, and 6,126 bytes take 8,168 in base64.
  EXPECT_EQ(send(6126), "ok");
  EXPECT_EQ(blobs(), 0);
  EXPECT_EQ(send(6127), "ok");
  EXPECT_EQ(blobs(), 1);
  start_worker();
  simulator.run_for(1s);
  EXPECT_THAT(handled, ElementsAre("6126", "6127"));
}

TEST_F(WorkTicket, DiscardsARepeatOfFinishedWork) {
  send(10'000);
  put(account.call(PeekMessages{.queue = "jobs"})->at(0).text);
  start_worker();
  simulator.run_for(1s);
  EXPECT_EQ(handled.size(), 1);
  EXPECT_EQ(count(), 0);
}

TEST_F(WorkTicket, CanLeaveDeletingToACleanUpQueue) {
  options.delete_order = DeleteOrder::cleanup_queue;
  account.call(CreateQueue{.queue = "jobs-cleanup"}).require();
  send(10'000);
  start_worker();
  simulator.run_for(1s);
  EXPECT_EQ(blobs(), 1);
  simulator.start(
      "cleaner", [&](Context& context) { return clean_up(context, options, Strategy::fixed(1s)); });
  simulator.run_for(1s);
  EXPECT_EQ(blobs() + count("jobs-cleanup"), 0);
}

TEST_F(WorkTicket, SweeperWaitsUntilNoTicketCanNeedThePayload) {
  send(10'000);
  const auto sweep_now = [&] {
    return run([&](Context& context) { return sweep(context, options); });
  };
  simulator.run_for(options.sweep_age() - 2s);
  EXPECT_EQ(sweep_now(), "ok");
  EXPECT_EQ(blobs(), 1);
  simulator.run_for(2s);
  EXPECT_EQ(sweep_now(), "ok");
  EXPECT_EQ(blobs(), 0);
  options.time_to_live = kForever;
  EXPECT_EQ(sweep_now(), "400 WorkFailed");
}

class Machine : public PatternTest {
 protected:
  void start(const std::vector<std::string>& jobs) {
    ASSERT_EQ(run([&](Context& context) { return create_storage(context, machine); }), "ok");
    for (const std::string& id : jobs)
      run([&](Context& context) { return start_job(context, machine, {.id = id}); });
    simulator.start("worker", [&](Context& context) { return run_states(context, machine); });
    simulator.run_for(10min);
  }

  static Task<Result<Move>> move_to(std::string state) { co_return Move{.to = std::move(state)}; }

  int decisions = 0;
  /// Its step accepts and rejects by turns.
  StateMachine machine{.states = {{.name = "new",
                                   .next = {"accepted", "rejected"},
                                   .step =
                                       [this](Context&, const Job&) {
                                         return move_to(decisions++ % 2 == 0 ? "accepted"
                                                                             : "rejected");
                                       }},
                                  {.name = "accepted"},
                                  {.name = "rejected"}}};
};

TEST_F(Machine, Branches) {
  start({"a", "b", "c"});
  EXPECT_EQ(count("new"), 0);
  EXPECT_EQ(count("accepted"), 2);
  EXPECT_EQ(count("rejected"), 1);
}

TEST_F(Machine, IdempotentFormForwardsARepeatWithTheFirstOutcome) {
  machine.outcome_container = "files";
  start({"a", "a"});
  EXPECT_EQ(count("accepted"), 2);
  EXPECT_EQ(count("rejected"), 0);
  EXPECT_EQ(blobs(), 1);
}

TEST_F(Machine, TellsASecondVisitFromARepeat) {
  machine.outcome_container = "files";
  machine.states[1].next = {"new"};
  start({"a"});
  EXPECT_EQ(count("rejected"), 1);
  EXPECT_EQ(blobs(), 3);
}

TEST_F(Machine, RefusesAnUnknownState) {
  machine.states[0].next[0] = "acepted";
  EXPECT_THAT(refusal([&] { machine.check(); }), HasSubstr("did you mean 'accepted'?"));
}

}  // namespace
}  // namespace lazuli
