import assert from "node:assert/strict";
import { test } from "node:test";
import { Writer } from "../../src/wire/bits.js";
import { Lane } from "../../src/wire/lanes.js";
import { Fake, types } from "../fake.js";

const byte = types.struct([["N", types.uint(8)]]);
const schema = { components: [["Thing", byte]], events: [["Hit", byte]], requests: [["Ask", byte]] };
const childOf = (id, parent) => ({ id, 0: parent.split(".").map(Number) });

/** Gives a function that polls, and returns what the handlers heard. */
function watch({ client }) {
  const log = [];
  client.on("appear", ({ id }) => log.push(`+${id}`));
  client.on("disappear", ({ id }, why) => log.push(`-${id} ${why}`));
  client.onEvent("Hit", ({ N }, target) => log.push(`hit ${N} ${target?.state.Thing?.N}`));
  client.onCommand(3, () => log.push("command"));
  return () => {
    client.poll();
    return log.splice(0);
  };
}

test("children appear after their parents and disappear before them", () => {
  const fake = new Fake(schema);
  const poll = watch(fake);
  fake.state({ 1: childOf("3.1", "2.1"), 2: childOf("2.1", "1.1") });
  assert.deepEqual(poll(), []);
  fake.state({ 3: { id: "1.1" } });
  assert.deepEqual(poll(), ["+1.1", "+2.1", "+3.1"]);

  fake.state({ 3: childOf("1.1", "3.1") });
  poll();
  assert.equal(fake.client.entities.get("1.1").parent, undefined, "a parent that is below the child must wait");
  fake.state({ 1: { id: "3.1" } });
  poll();
  assert.equal(fake.client.entities.get("1.1").parent.id, "3.1");

  fake.state({}, { removals: [[1, true]] });
  assert.deepEqual(poll(), ["-2.1 out of scope", "-1.1 out of scope", "-3.1 destroyed"]);
  fake.state({ 3: { id: "1.1" } });
  assert.deepEqual(poll(), ["+1.1", "+2.1"]);
});

test("an event waits for its target's state, holds up its lane's events, and keeps the target until it has come", () => {
  const fake = new Fake(schema);
  const poll = watch(fake);
  fake.state({ 1: { id: "1.1" }, 2: { ...childOf("2.1", "1.1"), 2: [1] } });
  poll();
  fake.state({ 2: "defer" });
  fake.event(Lane.Ordered, "2.1", 2, 1, fake.tick, 10);
  fake.event(Lane.Ordered, "1.1", 1, 2, fake.tick, 20);
  fake.message(Lane.Ordered, 0, Uint8Array.of(3));
  assert.deepEqual(poll(), ["command"]);
  fake.state({ 2: { ...childOf("2.1", "1.1"), 2: [2] } });
  assert.deepEqual(poll(), ["hit 10 2", "hit 20 undefined"]);

  fake.state(
    {},
    {
      removals: [
        [1, true],
        [2, true, 3],
      ],
    },
  );
  assert.deepEqual(poll(), []);
  fake.event(Lane.Reliable, "2.1", 2, 3, fake.tick, 30);
  assert.deepEqual(poll(), ["hit 30 2", "-2.1 destroyed", "-1.1 destroyed"]);
});

test("an entity that comes back is a new one at once", () => {
  const fake = new Fake(schema);
  const poll = watch(fake);
  fake.state({ 1: { id: "1.1" } });
  poll();
  fake.state({ 2: { id: "1.1" } }, { removals: [[1, false, 99]] });
  assert.deepEqual(poll(), ["-1.1 out of scope", "+1.1"]);
});

test("ticks and the numbers of messages carry on where their low bits wrap", () => {
  const fake = new Fake({ ...schema, tick: 2 ** 32 - 5 });
  const poll = watch(fake);
  let number = 2 ** 20 - 4;
  fake.connection.inbox.handled = number;
  fake.state({ 1: { id: "1.1", 2: [0] } });
  poll();
  for (let n = 1; n < 9; n++) {
    fake.event(Lane.Reliable, "1.1", 1, ++number, fake.tick + 1, n);
    assert.deepEqual(poll(), []);
    fake.state({ 1: { id: "1.1", 2: [n] } });
    assert.deepEqual(poll(), [`hit ${n} ${n}`]);
  }
  fake.state({}, { removals: [[1, true, number]] });
  assert.deepEqual(poll(), ["-1.1 destroyed"]);
  assert.equal(fake.client.stats.tick, 2 ** 32 + 6);
});

test("a handler may throw, poll or close, and the others still hear everything", (t) => {
  const reported = t.mock.method(console, "error", () => {});
  const fake = new Fake(schema);
  const { client } = fake;
  const fail = () => {
    client.poll();
    throw new Error("oops");
  };
  for (const hook of ["appear", "disappear", "status"]) client.on(hook, fail);
  client.onChange("Thing", fail);
  client.onEvent("Hit", fail);
  const poll = watch(fake);
  fake.state({ 1: { id: "1.1", 2: [1] }, 2: { id: "2.1" } });
  assert.deepEqual(poll(), ["+1.1", "+2.1"]);
  fake.state({ 1: { id: "1.1", 2: [2] } });
  fake.event(Lane.Reliable, "1.1", 1, 1, fake.tick, 5);
  client.onChange("Thing", () => client.close());
  assert.deepEqual(poll(), ["hit 5 2", "-1.1 disconnected", "-2.1 disconnected"]);
  assert.deepEqual([client.status, client.entities.size, reported.mock.callCount()], ["closed", 0, 7]);
});

test("a request that gets no reply in time is rejected, and its late reply ignored", async () => {
  const fake = new Fake(schema);
  const reply = (serial, n) =>
    fake.message(Lane.Ordered, 1, new Writer().count(1).bit(0).bits(serial, 24).bit(1).bits(n, 8).bytes());
  const first = fake.client.request("Ask", {});
  for (let tick = 0; tick < 6 * 64; tick++) fake.state();
  await assert.rejects(first, /did not reply to Ask in time/);
  const second = fake.client.request("Ask", {});
  reply(0, 1);
  reply(1, 2);
  assert.deepEqual(await second, { N: 2 });
});

test("with no timers and no polls, as in a hidden tab, the client answers packets and holds no more than is there", () => {
  const fake = new Fake(schema);
  let heard = 0;
  fake.client.onCommand(2, () => heard++);
  const used = () => {
    fake.payloads.length = 0;
    globalThis.gc();
    return process.memoryUsage().heapUsed;
  };
  const before = used();
  for (let tick = 1; tick <= 6000; tick++) {
    fake.state({ 1: { id: `1.${tick}`, 2: [1] } });
    assert.ok(fake.link.unsettled.length < 8);
  }
  assert.ok(used() - before < 2e6);
  assert.equal(fake.client.entities.size, 0);
  for (let n = 1; n <= 20_000; n++) {
    fake.link.queue(Lane.Reliable, 0, Uint8Array.of(2), fake.now);
    if (n % 200 === 0) fake.state();
  }
  assert.ok(heard > 10_000, "rather than let messages pile up, it starts to hand them over");
});
