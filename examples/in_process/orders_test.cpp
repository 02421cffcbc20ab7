#include <gtest/gtest.h>

#include <lazuli/emulator.hpp>

namespace {

using namespace lazuli;
using namespace std::chrono_literals;

class Orders : public testing::Test {
 protected:
  Orders() { storage.call(CreateQueue{.queue = "orders"}).require(); }

  /// Tries again after a failure, as an SDK would.
  void send(const std::string& text) {
    const PutMessage put{.queue = "orders", .text = text};
    if (!storage.call(put)) storage.call(put).require();
  }
  std::size_t visible() {
    return storage.call(PeekMessages{.queue = "orders", .count = 32})->size();
  }

  Emulator storage;  // No socket and no file.
};

TEST_F(Orders, ReturnAfterFiveMinutes) {
  send("order-1");
  storage.call(GetMessages{.queue = "orders", .visibility_timeout = 5min}).require();
  storage.advance(4min);
  EXPECT_EQ(visible(), 0);
  storage.advance(1min);
  EXPECT_EQ(visible(), 1);
}

TEST_F(Orders, ExpireAfterSevenDays) {
  send("order-1");
  storage.advance(std::chrono::days{7});
  EXPECT_EQ(visible(), 0);
}

TEST_F(Orders, GetThroughA503) {
  storage.add_fault({.match = {.operation = "PutMessage"}, .times = 1, .status = 503});
  send("order-1");
  EXPECT_EQ(visible(), 1);
  EXPECT_EQ(storage.counters().of(Operation::put_message).requests, 2);
}

TEST_F(Orders, AreDuplicatedByADroppedReply) {
  storage.add_fault(
      {.type = FaultType::drop_reply, .match = {.operation = "PutMessage"}, .times = 1});
  send("order-1");
  EXPECT_EQ(visible(), 2);
}

TEST_F(Orders, CanBeServedToAnSdk) {
  const Server server(storage);  // On free ports, until it goes out of scope.
  EXPECT_NE(server.connection_string().find("QueueEndpoint=" + server.queue_url()),
            std::string::npos);
}

}  // namespace
