import assert from "node:assert/strict";
import { after, test } from "node:test";
import { QueueClient } from "@azure/storage-queue";
import { startLazuli } from "./lazuli.js";

const lazuli = await startLazuli();
after(lazuli.stop);

async function newQueue() {
  const { connectionString, control } = await lazuli.newAccount();
  const queue = new QueueClient(connectionString, "orders");
  await queue.create();
  const peek = async () => (await queue.peekMessages({ numberOfMessages: 32 })).peekedMessageItems.map((message) => message.messageText);
  return { queue, control, peek };
}

test("a message returns after five minutes", async () => {
  const { queue, control, peek } = await newQueue();
  await queue.sendMessage("order-1");
  await queue.receiveMessages({ visibilityTimeout: 300 });
  await control("POST", "clock", { advance: "4m" });
  assert.deepEqual(await peek(), []);
  await control("POST", "clock", { advance: "1m" });
  assert.deepEqual(await peek(), ["order-1"]);
});

test("a message expires after seven days", async () => {
  const { queue, control, peek } = await newQueue();
  await queue.sendMessage("order-1");
  await control("POST", "clock", { advance: "6d" });
  assert.deepEqual(await peek(), ["order-1"]);
  await control("POST", "clock", { advance: "1d" });
  assert.deepEqual(await peek(), []);
});

test("the SDK retries through a 503", async () => {
  const { queue, control, peek } = await newQueue();
  await control("POST", "faults", { type: "error", status: 503, match: { operation: "PutMessage" }, times: 1 });
  await queue.sendMessage("order-1");
  assert.deepEqual(await peek(), ["order-1"]);
  assert.equal((await control("GET", "faults")).faults[0].hits, 1);
});

test("a dropped reply makes a duplicate", async () => {
  const { queue, control, peek } = await newQueue();
  await control("POST", "faults", { type: "drop_reply", match: { operation: "PutMessage" }, times: 1 });
  await queue.sendMessage("order-1");
  assert.deepEqual(await peek(), ["order-1", "order-1"]);
  assert.equal((await control("GET", "counters")).repeated_puts, 1);
});
