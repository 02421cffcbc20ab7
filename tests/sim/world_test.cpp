#include "sim/programs/world.hpp"

#include "tests/emulator/support.hpp"

namespace lazuli::sim {
namespace {

using std::chrono::hours;
using std::chrono::milliseconds;

struct Ending {
  std::string output;
  Seconds after;
};

Ending run_to_exit(const std::vector<std::string>& command, std::uint64_t seed = 1) {
  World world({.programs = {"program"}, .seed = seed});
  const Time began = world.now();
  world.start("program", {.command = command});
  EXPECT_EQ(world.run_until(began + hours{48}, milliseconds{10}), "program");
  EXPECT_EQ(world.why_real_time(), "");
  return {.output = world.find("program")->output(),
          .after = std::chrono::floor<Seconds>(world.now() - began)};
}

Ending run_python(const std::string& code, std::uint64_t seed = 1) {
  return run_to_exit({"/usr/bin/python3", "-S", "-c", code}, seed);
}

TEST(World, ChildProcessesShareTheClock) {
  const Ending ending = run_to_exit(
      {"/bin/sh", "-c", "a=$(date +%s); sleep 3600 & sleep 60; wait; echo $(($(date +%s) - a))"});
  EXPECT_EQ(ending.output, "3600\n");
  EXPECT_EQ(ending.after, hours{1});
}

TEST(World, EachKindOfWaitTakesItsTime) {
  for (const char* wait :
       {"import time; time.sleep(600)", "import select; select.select([], [], [], 600)",
        "import select; select.poll().poll(600_000)", "import select; select.epoll().poll(600)",
        "import threading; threading.Event().wait(600)",
        "import signal; signal.sigtimedwait([signal.SIGUSR1], 600)",
        "import signal; signal.signal(14, lambda *_: 0); signal.alarm(600); signal.pause()"}) {
    const Ending ending = run_python(wait);
    EXPECT_EQ(ending.after, Seconds{600}) << wait;
    EXPECT_EQ(ending.output, "") << wait;
  }
}

TEST(World, ComputingTakesNoTime) {
  EXPECT_EQ(run_python("import threading, os\n"
                       "threading.Timer(0.002, os._exit, [0]).start()\n"
                       "print(sum(range(10_000_000)), flush=True)")
                .output,
            "49999995000000\n");
}

// The kernel shows a thread as asleep while it looks for a child that has ended.
TEST(World, AThreadThatOnlyLooksAsleepHoldsTheClock) {
  EXPECT_EQ(run_python("import os, signal\n"
                       "for _ in range(100): os.fork() or signal.pause()\n"
                       "signal.alarm(1)\n"
                       "for _ in range(200_000): os.waitpid(-1, os.WNOHANG)\n"
                       "print('done')")
                .output,
            "done\n");
}

/// Prints what a start has drawn and read, and whether it then went on in another process.
std::string start_with(const std::string& code, Pausing pausing, std::uint32_t* last_import) {
  static const auto kAddresses = std::make_shared<Addresses>();
  World world({.programs = {"program"}, .addresses = kAddresses, .start_in_minute = Seconds{55}});
  world.start("program",
              {.command = {"/usr/bin/python3", "-S", "-c",
                           "import os, random\nfirst = os.readlink('/proc/self')\n" + code +
                               "\nprint(random.random(), flush=True)\nimport json\n"
                               "print(os.urandom(4).hex(), first != os.readlink('/proc/self'))"}},
              pausing);
  EXPECT_EQ(world.run_until(world.now() + hours{1}, milliseconds{10}), "program");
  if (last_import != nullptr) *last_import = world.find("program")->last_clear_import();
  return world.find("program")->output();
}

TEST(World, ACopyGoesOnAsANewStartWould) {
  Shelf shelf;
  Pausing pausing{.shelf = &shelf};
  std::string expected = start_with("", {}, &pausing.at_import);
  ASSERT_THAT(expected, testing::EndsWith(" False\n"));
  expected.replace(expected.rfind("False"), 5, "True");
  for (int copy = 0; copy < 3; ++copy) EXPECT_EQ(start_with("", pausing, nullptr), expected);
}

// The child is waited for, though not reaped, since it draws random numbers as it begins.
TEST(World, WhatACopyCouldNotShareEndsTheCopying) {
  for (const char* code :
       {"os.getpid()", "kept = open('/dev/null')", "shared = mmap.mmap(-1, 8)",
        "threading.Thread().start()",
        "os.fork() or os._exit(0); os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOWAIT)", "os.setsid()",
        "tempfile.TemporaryFile().close()", "time.sleep(1)", "signal.alarm(9)"}) {
    Shelf shelf;
    Pausing pausing{.shelf = &shelf};
    const std::string program =
        "import mmap, signal, tempfile, threading, time\nfirst = os.readlink('/proc/self')\n" +
        std::string(code);
    const std::string fresh = start_with(program, {}, &pausing.at_import);
    EXPECT_THAT(fresh, testing::EndsWith(" False\n")) << code;
    for (int run = 0; run < 2; ++run)
      EXPECT_EQ(start_with(program, pausing, nullptr), fresh) << code;
  }
}

TEST(World, WatchingTheClockMovesIt) {
  EXPECT_EQ(run_python("import time\nend = time.time() + 5\nwhile time.time() < end: pass").after,
            Seconds{5});
}

TEST(World, ALongOutputIsNoRest) {
  EXPECT_EQ(run_python("print('x' * 1_000_000)").after, Seconds{0});
}

TEST(World, TheSeedFixesRandomness) {
  const std::string draws = "import random, os; print(random.random(), os.urandom(8).hex())";
  EXPECT_EQ(run_python(draws).output, run_python(draws).output);
  EXPECT_NE(run_python(draws).output, run_python(draws, 2).output);
}

TEST(World, AProcessOffTheClockPutsItOnRealTime) {
  World world({.programs = {"program"}});
  world.start("program", {.command = {"env", "-u", "LD_PRELOAD", "sleep", "0.3"}});
  const Time began = world.now();
  EXPECT_EQ(world.run_until(began + hours{1}, milliseconds{10}), "program");
  EXPECT_THAT(world.why_real_time(), testing::HasSubstr("'sleep'"));
  EXPECT_LT(world.now() - began, hours{1});
}

}  // namespace
}  // namespace lazuli::sim
