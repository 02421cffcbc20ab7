#include "tests/patterns/support.hpp"

namespace lazuli {
namespace {

std::vector<double> waits_of(const char* strategy, std::size_t count) {
  Backoff backoff(Strategy::parse(strategy));
  Random random(1);
  std::vector<double> seconds(count);
  for (double& wait : seconds) wait = std::chrono::duration<double>(backoff.next(random)).count();
  return seconds;
}

TEST(Backoff, LinearAddsAStepUpToItsCap) {
  EXPECT_THAT(waits_of("linear:2s,5s", 4), ElementsAre(2, 4, 5, 5));
}

TEST(Backoff, ExponentialDoublesWithJitter) {
  const std::vector waits = waits_of("exponential:1s,20s", 8);
  EXPECT_EQ(waits[0], 1);
  for (std::size_t step = 1; step <= 4; ++step) {
    const double middle = 1 << step;
    EXPECT_NEAR(waits[step], middle, 0.2 * middle);
    EXPECT_NE(waits[step], middle);
  }
  EXPECT_EQ(waits[7], 20);
}

TEST(Backoff, FunctionsFollowsTheQueueTrigger) {
  const std::vector<double> middles{0.1, 0.2, 0.3, 0.5, 0.9, 1.7, 3.3, 6.5, 12.9, 25.7};
  const std::vector waits = waits_of("functions", 14);
  for (std::size_t step = 0; step < middles.size(); ++step)
    EXPECT_NEAR(waits[step], middles[step], 0.2 * (middles[step] - 0.1) + 1e-9);
  EXPECT_EQ(waits[12], 60);
  EXPECT_EQ(waits[13], 60);
}

TEST(Strategies, NameTheirMistakes) {
  EXPECT_THAT(refusal([] { Strategy::parse("fxed:1s"); }), HasSubstr("did you mean 'fixed'?"));
  EXPECT_THAT(refusal([] { Strategy::parse("linear:1s"); }), HasSubstr("linear:STEP,CAP"));
  EXPECT_THAT(refusal([] { Strategy::parse("fixed:0"); }), HasSubstr("at least 1ms"));
  EXPECT_THAT(refusal([] { Strategy::parse("linear:10s,1s"); }), HasSubstr("below the first wait"));
}

using Consumer = PatternTest;
constexpr Strategy kEverySecond = Strategy::fixed(1s);

TEST_F(Consumer, TakesBatchesAndDeletesWhatItHandled) {
  for (int number = 0; number < 64; ++number) put("a");
  start_consumer({.queue = "jobs", .strategy = kEverySecond, .batch = 32}, noting());
  simulator.run_for(500ms);
  EXPECT_EQ(handled.size(), 64);
  EXPECT_EQ(count(), 0);
  EXPECT_EQ(calls(Operation::get_messages), 3);
}

TEST_F(Consumer, ResetsItsBackoffOnAMessage) {
  start_consumer({.queue = "jobs", .strategy = Strategy::linear(1s, 10s)}, noting());
  simulator.run_for(100s);
  put("a");
  simulator.run_for(5500ms);  // It is taken at 105 s.
  put("b");
  simulator.run_for(1s);
  EXPECT_THAT(handled, ElementsAre("a", "b"));
}

TEST_F(Consumer, RenewsDuringLongWorkAndDeletesWithTheNewReceipt) {
  put("a");
  for (int worker = 0; worker < 2; ++worker)
    start_consumer({.queue = "jobs", .strategy = kEverySecond}, noting(100s));
  simulator.run_for(300s);
  EXPECT_THAT(handled, ElementsAre("a"));
  EXPECT_EQ(calls(Operation::update_message), 6);
  EXPECT_EQ(count(), 0);
}

TEST_F(Consumer, PoisonsAfterItsLastDelivery) {
  for (const char* text : {"fails", "throws", "fine"}) put(text);
  start_consumer({.queue = "jobs", .strategy = kEverySecond, .max_deliveries = 3}, noting());
  simulator.run_for(1h);
  EXPECT_EQ(std::ranges::count(handled, "fails"), 3);
  EXPECT_EQ(std::ranges::count(handled, "throws"), 3);
  EXPECT_EQ(count(), 0);
  EXPECT_EQ(count("jobs-poison"), 2);
}

TEST_F(Consumer, FinishesWhatItHoldsWhenAskedToStop) {
  put("a");
  put("b");
  start_consumer({.queue = "jobs", .strategy = kEverySecond}, noting(10s));
  simulator.run_for(1s);
  simulator.request_stop();
  simulator.run_for(1h);
  EXPECT_THAT(handled, ElementsAre("a"));
  EXPECT_EQ(count(), 1);
}

TEST_F(Consumer, GoesOnThroughAnOutage) {
  put("a");
  account.add_fault({.type = FaultType::outage, .duration = 1min});
  start_consumer({.queue = "jobs", .strategy = kEverySecond}, noting());
  simulator.run_for(59s);
  EXPECT_THAT(handled, IsEmpty());
  simulator.run_for(2s);
  EXPECT_THAT(handled, ElementsAre("a"));
}

TEST_F(Consumer, AsFunctionsRunsAtMostABatchAndItsThreshold) {
  for (int number = 0; number < 100; ++number) put("a");
  int running = 0;
  int most = 0;
  const auto work = [](Context& context, int& now, int& peak) -> Task<Result<>> {
    peak = std::max(peak, ++now);
    co_await context.sleep(Duration{context.random().next() % 1'000'000});
    --now;
    co_return Done{};
  };
  start_consumer(ConsumerOptions::of("jobs", Strategy::functions()),
                 [&](Context& context, Delivery&) { return work(context, running, most); });
  simulator.run_for(1min);
  EXPECT_EQ(most, 24);
  EXPECT_EQ(calls(Operation::get_queue_metadata), 1);
}

using Notify = PatternTest;

TEST_F(Notify, RemembersASignalThatComesDuringWork) {
  start_consumer({.queue = "jobs", .strategy = Strategy::notify_without_safety_poll(), .batch = 32},
                 noting(10s));
  for (const char* text : {"a", "b"}) {
    EXPECT_EQ(run([&](Context& context) {
                return enqueue(context, {.queue = "jobs", .text = text}, Wake::one_worker);
              }),
              "ok");
  }
  simulator.run_for(20s);
  EXPECT_THAT(handled, ElementsAre("a", "b"));
}

TEST_F(Notify, MergesABurstOfSignals) {
  start_consumer({.queue = "jobs", .strategy = Strategy::notify(1h)}, noting());
  simulator.run_for(1s);
  for (int signal = 0; signal < 100; ++signal) simulator.wake_listeners({.channel = "jobs"});
  simulator.run_for(1s);
  EXPECT_EQ(calls(Operation::get_messages), 2);
}

TEST_F(Notify, WakesOneWorkerOrAll) {
  for (int worker = 0; worker < 3; ++worker)
    start_consumer({.queue = "jobs", .strategy = Strategy::notify(1h)}, noting());
  simulator.run_for(1s);
  for (const auto& [to_all, polls] : {std::pair{false, 1}, {true, 3}}) {
    account.reset_counters();
    simulator.wake_listeners({.channel = "jobs", .to_all = to_all});
    simulator.run_for(1s);
    EXPECT_EQ(calls(Operation::get_messages), polls);
  }
}

TEST_F(Notify, SafetyPollFindsAMessageWithNoSignal) {
  start_consumer({.queue = "jobs", .strategy = Strategy::notify(1min)}, noting());
  simulator.run_for(1s);
  put("a");
  simulator.run_for(60s);
  EXPECT_THAT(handled, ElementsAre("a"));
}

}  // namespace
}  // namespace lazuli
