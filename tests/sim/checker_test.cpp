#include "sim/chaos/checker.hpp"

#include "emulator/account/gate.hpp"
#include "sim/programs/lessons.hpp"
#include "tests/emulator/support.hpp"

namespace lazuli::sim {
namespace {

/// Builds a history by hand, call by call, with no pattern and no search.
class Checker : public EmulatorTest, CallObserver {
 protected:
  Checker() {
    for (const char* queue : {"done", "jobs-poison"})
      emulator.call(CreateQueue{.queue = queue}).require();
    gate_of(account)->set_observer(this);
  }

  void observe(CallRecord call) override {
    static_cast<CallRecord&>(run.history.emplace_back()) = std::move(call);
  }

  void send(const std::string& queue, const std::string& text) {
    emulator.call(PutMessage{.queue = queue, .text = text}, {.name = "worker"}).require();
  }
  void write(const std::string& blob, const std::string& content) {
    emulator
        .call(PutBlob{.container = "files", .blob = blob, .content = content}, {.name = "worker"})
        .require();
  }
  void take() { remove(get(1).at(0)).require(); }
  void mark(Entry::Kind kind, const std::string& note) {
    run.history.emplace_back().kind = kind;
    run.history.back().note = note;
  }

  std::vector<std::string_view> findings() {
    run.state = account.snapshot();
    run.ended_at = emulator.now();
    std::vector<std::string_view> kinds;
    for (const Finding& finding : check(run)) kinds.push_back(name_of(finding.kind));
    return kinds;
  }

  sim::Run run{.expect = {.jobs = {"order-1"}, .reach_queues = {"done"}}};
};

TEST_F(Checker, FollowsAJobFromStrandedThroughLostToDuplicated) {
  put("order-1");
  EXPECT_THAT(findings(), ElementsAre("stranded"));
  take();
  EXPECT_THAT(findings(), ElementsAre("lost"));
  send("done", R"({"shipped": "order-1"})");
  EXPECT_THAT(findings(), IsEmpty());
  send("done", to_base64("order-1 again"));
  EXPECT_THAT(findings(), ElementsAre("duplicated"));
}

TEST_F(Checker, DoesNotTakeOneJobForAnother) {
  run.expect.jobs = {"order-1", "order-10", "ship"};
  send("done", "order-10");
  send("done", "ship");
  send("done", "ship a shipment");
  EXPECT_THAT(findings(), ElementsAre("lost", "duplicated"));
  EXPECT_EQ(check(run).at(0).subject, "order-1");
}

TEST_F(Checker, JudgesAShortJobThatIsAWholeResult) {
  run.expect.jobs = {"1", "2"};
  send("done", "1");
  EXPECT_THAT(findings(), ElementsAre("lost"));
  send("done", to_base64("2"));
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Checker, WithholdsAVerdictThatRestsOnAShortJobInsideAResult) {
  send("done", R"({"error": 503, "try": "1", "at": "2027-01-04", "ok": false, "id": 700001})");
  for (const char* job : {"1", "503", "2027", "01-04", "ok"}) {
    run.expect.jobs = {job};
    EXPECT_THROW(findings(), InputError) << job;
  }
  run.expect.jobs = {"700001"};
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Checker, JudgesAShortJobByItsOutput) {
  run.expect.jobs = {"1"};
  run.expect.outputs = {{"receipt-1", "1"}};
  send("done", R"({"made": "receipt-1", "try": 1})");
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Checker, ALongerNumberIsAnotherJobEvenIfItIsNotOwed) {
  send("done", "order-10");
  EXPECT_THAT(findings(), ElementsAre("lost"));
}

TEST_F(Checker, FindsAJobThroughJsonEscapes) {
  run.expect.jobs = {"café", R"({"id":1})"};
  send("done", R"({"job": "caf\u00e9"})");
  send("done", R"({"job": "{\"id\":1}"})");
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Checker, RefusesTextsThatTurnUpByChance) {
  run.expect.jobs = {"order", "refund"};
  send("done", R"({"kind": "order"})");
  send("done", R"({"kind": "refund", "order": null})");
  EXPECT_THAT(refusal([&] { learn_results(run); }), HasSubstr("holds both 'order' and 'refund'"));
}

TEST_F(Checker, ABlobThatGathersJobsRepeatsOnlyWhatItAdds) {
  run.expect = {.jobs = {"order-1", "order-2"}, .reach_blobs = {"files/*"}};
  write("all", "order-1");
  write("all", "order-1 order-2");
  EXPECT_THAT(findings(), IsEmpty());
  write("all", "order-1 order-2 order-1");
  EXPECT_THAT(findings(), ElementsAre("duplicated"));
}

TEST_F(Checker, OwesATextAsOftenAsItWasGiven) {
  run.expect.jobs = {"order-1", "order-1"};
  send("done", "order-1");
  EXPECT_THAT(findings(), ElementsAre("lost"));
  send("done", "order-1");
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Checker, OwesAnOfferedJobOnlyOnceItIsAccepted) {
  run.expect = {.offered = {"order-1"}};
  EXPECT_THAT(findings(), IsEmpty());
  mark(Entry::Kind::accepted, "order-1");
  EXPECT_THAT(findings(), ElementsAre("lost"));
  mark(Entry::Kind::outcome, "order-1");
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Checker, TellsExpiredFromLost) {
  put("order-1");
  emulator.advance(std::chrono::days{7});
  EXPECT_THAT(findings(), ElementsAre("expired"));
}

TEST_F(Checker, PoisonedIsNotLost) {
  put("order-1");
  send("jobs-poison", "order-1");
  take();
  EXPECT_THAT(findings(), ElementsAre("poisoned"));
}

TEST_F(Checker, SeesAMessageComeWithoutEnd) {
  put("order-1");
  for (int delivery = 0; delivery < 12; ++delivery, emulator.advance(30s)) get();
  EXPECT_THAT(findings(), ElementsAre("looping"));
}

TEST_F(Checker, APayloadIsAnOrphanOnlyWithoutItsTicket) {
  run.expect.empty_containers = {"files"};
  write("p7", "order-1");
  put("see p7");
  EXPECT_THAT(findings(), ElementsAre("stranded"));
  take();
  send("done", "order-1");
  EXPECT_THAT(findings(), ElementsAre("orphan_blobs"));
  run.blobs_after_housekeeping.emplace();
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Checker, ATicketDanglesInThePoisonQueueToo) {
  EXPECT_FALSE(emulator.call(GetBlob{.container = "files", .blob = "p7"}));
  send("jobs-poison", "order-1 in p7");
  EXPECT_THAT(findings(), ElementsAre("dangling_tickets", "poisoned"));
}

TEST_F(Checker, CountsWritesOfAnOutcomeBlob) {
  run.expect.reach_blobs = {"files/*.done"};
  write("order-1.tmp", "");
  EXPECT_THAT(findings(), ElementsAre("lost"));
  write("7.done", "for order-1");
  EXPECT_THAT(findings(), IsEmpty());
  write("order-1.tmp", "");
  EXPECT_THAT(findings(), ElementsAre("duplicated"));
}

/// Learns from one history, and then judges another.
class Results : public Checker {
 protected:
  Results() {
    run.expect.reach_blobs = {"files/*"};
    run.expect.empty_blobs_count = false;
  }

  void learn() {
    EXPECT_THAT(findings(), testing::Not(testing::Contains("lost")));
    learn_results(run);
    begin_again();
  }
  void begin_again() {
    for (const BlobRecord& blob : account.snapshot().blobs) erase(blob.name);
    run.history.clear();
  }
  void erase(const std::string& blob) {
    emulator.call(DeleteBlob{.container = "files", .blob = blob}, {.name = "worker"}).require();
  }
  /// Of the history so far, which it ends.
  std::string verdict() {
    const bool is_lost = std::ranges::count(findings(), "lost") != 0;
    const std::string doubt = doubt_in(run);
    std::string said = is_lost ? check(run).at(0).conclusion : doubt.empty() ? "fine" : doubt;
    begin_again();
    return said;
  }
};

TEST_F(Results, AnErrorReportIsNoResult) {
  write("order-1/input.txt", "order-1");
  write("order-1/result.json", R"({"total": 5})");
  learn();
  write("order-1/input.txt", "order-1");
  write("order-1/error.txt", "failed");
  EXPECT_EQ(verdict(),
            "order-1 is in no queue, and its result is only an error report, order-1/error.txt");
  write("order-1/input.txt", "order-1");
  write("order-1/error.txt", "failed");
  write("order-1/result.json", R"({"total": 6})");
  EXPECT_EQ(verdict(), "fine");
}

TEST_F(Results, OneThatSaysSomethingElseIsNeitherPassedNorFailed) {
  const auto finish = [&](const std::string& rest) {
    send("done", to_base64(R"({"job": "order-1", )" + rest + "}"));
  };
  finish(R"("status": "done", "prices": [12, 4], "last_error": null)");
  learn();
  const std::map<std::string, std::string> differences{
      {R"("status": "done", "prices": [12, 4], "last_error": "HttpError")",
       "has 'HttpError' and lacks 'null'"},
      {R"("status": "failed", "prices": [12, 4], "last_error": null)",
       "has 'failed' and lacks 'done'"},
      {R"("status": "not done", "prices": [12, 4], "last_error": null)", "has 'not'"},
      {R"("status": "done", "prices": [12, null], "last_error": null)", "has fewer numbers"}};
  for (const auto& [rest, difference] : differences) {
    finish(rest);
    EXPECT_EQ(verdict(),
              "order-1 does not end as it does with no fault: its result in the queue done " +
                  difference);
  }
  finish(R"("status": "failed")");
  send("jobs-poison", "order-1");
  EXPECT_EQ(verdict(), "fine");
}

TEST_F(Results, TimesIdsAndBytesMayDiffer) {
  const auto finish = [&](const std::string& id, const std::string& bytes) {
    send("done", "order-1 done at " + id);
    write("order-1.pdf", bytes);
  };
  finish(
      "2027-01-04T10:00:00Z 3f2b8c1e-dead-4e9b-face-0b6d9e8f7a21 AgAAAAMAAAAb/UFcEDvfluOZ3QE+xyZ=",
      "\x01 xyz");
  learn();
  finish(
      "2027-01-05T11:00:00Z 4f2b8c1e-12ad-4e9b-fa1e-0b6d9e8f7a21 AgAAAAMAAAAc/UFcEDvfluOZzQE+xYz=",
      "\x01 zyx");
  EXPECT_EQ(verdict(), "fine");
}

TEST_F(Results, OneThatStaysWithNoFaultMustNotBeOverwritten) {
  run.expect.jobs = {"order-1", "order-2"};
  write("result-1", "order-1");
  write("result-2", "order-2");
  learn();
  write("result-1", "order-1");
  write("result-1", "order-2");
  EXPECT_EQ(verdict(),
            "order-1 is in no queue, and its result in result-1 was overwritten by another job's");
  write("result-1", "order-1");
  write("result-2", "order-2");
  erase("result-2");
  EXPECT_EQ(verdict(),
            "order-2 does not end as it does with no fault: its result in result-2 was removed");
}

TEST_F(Results, AGoodJobMustNotEndAsABadOneDoes) {
  run.expect.jobs = {"order-1", "garbled"};
  write("order-1.json", "{}");
  write("garbled.error", "refused");
  learn();
  write("order-1.error", "refused");
  write("garbled.error", "refused");
  EXPECT_THAT(verdict(), HasSubstr("only an error report, order-1.error"));
}

TEST_F(Results, ABatchMayBeSplit) {
  run.expect.jobs = {"order-1", "order-2"};
  write("1.csv", "job,total\norder-1,12\norder-2,5");
  learn();
  write("1.csv", "job,total\norder-2,5");
  write("2.csv", "job,total\norder-1,12");
  EXPECT_EQ(verdict(), "fine");
}

TEST_F(Results, ABlobOfTheLatestJobMayHoldEither) {
  run.expect.jobs = {"order-1", "order-2"};
  write("latest", "order-1");
  write("latest", "order-2");
  learn();
  write("latest", "order-2");
  write("latest", "order-1");
  EXPECT_EQ(verdict(), "fine");
}

TEST_F(Results, AnyWillDoIfTheScenarioSaysSo) {
  run.expect.results_may_differ = true;
  send("done", "order-1 shipped");
  learn();
  send("done", "order-1 failed");
  EXPECT_EQ(verdict(), "fine");
}

TEST_F(Checker, ReportsFailuresAndTheUsersOwnCheck) {
  send("done", "order-1");
  mark(Entry::Kind::failure, "status 1");
  run.broken_check = "the ledger is off";
  EXPECT_THAT(findings(), ElementsAre("crashed", "check_failed"));
}

}  // namespace
}  // namespace lazuli::sim
