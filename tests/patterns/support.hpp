#pragma once

#include "lazuli/sim.hpp"
#include "tests/emulator/support.hpp"

namespace lazuli {

/// A simulator at the prices of 2011, with no latency, the queue `jobs` and the container `files`.
class PatternTest : public testing::Test {
 protected:
  PatternTest() {
    account.call(CreateQueue{.queue = "jobs"}, kUncounted).require();
    account.call(CreateContainer{.container = "files"}, kUncounted).require();
  }

  void put(const std::string& text, const std::string& queue = "jobs") {
    account.call(PutMessage{.queue = queue, .text = text}, kUncounted).require();
  }
  std::size_t count(const std::string& queue = "jobs") {
    return account.call(GetQueueMetadata{.queue = queue}, kUncounted)->message_count;
  }
  std::size_t blobs() {
    return account.call(ListBlobs{.container = "files"}, kUncounted)->items.size();
  }
  std::uint64_t calls(Operation operation) { return account.counters().of(operation).requests; }

  /// Runs a task that gives a result, for up to a second.
  template <class Make>
  std::string run(Make make) {
    std::string result = "unfinished";
    simulator.start("test", [&](Context& context) { return keep_outcome(make(context), result); });
    simulator.run_for(1s);
    return result;
  }

  /// Notes each message's text in `handled`, after working on it for `work`.
  Handler noting(Duration work = {}) {
    return [this, work](Context& context, Delivery& delivery) {
      return note(context, delivery.message.text, work);
    };
  }
  Task<Result<>> note(Context& context, std::string text, Duration work = {}) {
    co_await context.sleep(work);
    handled.push_back(text);
    if (text == "throws") throw std::runtime_error("no good");
    if (text == "fails") co_return work_failed("no good");
    co_return Done{};
  }
  void start_consumer(const ConsumerOptions& options, const Handler& handler) {
    simulator.start("worker", [=](Context& context) { return consume(context, options, handler); });
  }

  std::vector<std::string> handled;
  sim::Simulator simulator{{.profile = kAzure2011}};
  Account& account = simulator.account();

 private:
  template <class T>
  static Task<> keep_outcome(Task<Result<T>> task, std::string& into) {
    const Result<T> result = co_await task;
    into = outcome(result);
  }
};

}  // namespace lazuli
