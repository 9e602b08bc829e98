import assert from "node:assert/strict";
import { test } from "node:test";
import { Writer } from "../../src/wire/bits.js";
import { Lane } from "../../src/wire/lanes.js";
import { Fake, seeded, types, welcome } from "../fake.js";

const { array, bool, bytes, slice, struct, uint } = types;
const only = (type, name = "Thing") => ({ components: [[name, struct([["F", type]])]] });
const byte = struct([["N", uint(8)]]);

function assertEnded({ connection }, reason, detail) {
  assert.equal(connection.ended?.reason, reason);
  assert.match(connection.ended.detail, detail);
}

test("names cannot reach a prototype", () => {
  for (const name of ["__proto__", "constructor", "toString"]) {
    assertEnded(new Fake(only(struct([[name, struct([["prototype", byte]])]]))), "incompatible", /may not be named/);
  }
  assertEnded(new Fake(only(bool, "__proto__")), "incompatible", /type/);
  assertEnded(
    new Fake(
      only(
        struct([
          ["A", bool],
          ["A", byte],
        ]),
      ),
    ),
    "incompatible",
    /may not be named A/,
  );

  const fake = new Fake({ components: [["constructor", struct([["prototype", struct([["polluted", uint(8)]])]])]] });
  for (const n of [1, 2]) {
    fake.state({ 1: { id: "1.1", 2: [n] } });
    fake.client.poll();
    assert.ok(fake.client.entities.get("1.1").view.constructor.prototype.polluted);
  }
  assert.equal({}.polluted, undefined);
});

test("a schema that would unroll to something vast is refused, as is another version", () => {
  const nest = (depth, wrap, type) => (depth ? wrap(nest(depth - 1, wrap, type)) : type);
  for (const type of [
    nest(5, (item) => array(1000, item), bool),
    nest(5, (item) => array(1000, item), struct([])),
    nest(200, (item) => slice(1, item), bool),
    slice(1 << 20, array(100_000, struct([]))),
  ]) {
    assertEnded(new Fake(only(type)), "incompatible", /too large/);
  }
  const many = Array.from({ length: 1000 }, (_, i) => [`C${i}`, struct([["F", array(100_000, bool)]])]);
  assertEnded(new Fake({ components: many }), "incompatible", /too large/);
  assertEnded(new Fake({ version: 2 }), "incompatible", /version 2/);
});

test("cheap statements cannot fill the memory", () => {
  const fake = new Fake(only(array(16_000, uint(32))));
  for (let slot = 1; slot < 1000 && !fake.connection.ended; slot++) fake.state({ [slot]: { id: `${slot}.1`, 2: [] } });
  assertEnded(fake, "protocol error", /256 MiB/);
});

test("nor can cheap deltas of large blobs", () => {
  const size = 1 << 20;
  const fake = new Fake(only(bytes(size)));
  const ghosts = 3;
  for (let slot = 1; slot <= ghosts; slot++) {
    const w = new Writer().bits(fake.tick, 32).bits(0, 32).count(slot).bit(1).id(`${slot}.1`);
    fake.message(Lane.Bulk, 0, w.count(0).count(0).count(0).count(1).count(2).bit(1).blob(new Uint8Array(size)).bytes());
  }
  for (let n = 1; n < 128 && !fake.connection.ended; n++) {
    fake.wait(1);
    fake.deliver(
      fake.packet((w) => {
        fake.header(w).bits(0b10, 2).count(0).bits(0b100, 3).count(0).count(0);
        for (let slot = 1; slot <= ghosts; slot++)
          w.bit(1)
            .count(0)
            .count(size - 1)
            .blob(Uint8Array.of(n));
        w.bits(0, 5).bit(1);
      }),
    );
  }
  assertEnded(fake, "protocol error", /256 MiB/);
});

test("nor can events that wait for ever, or a message without end", () => {
  const waiting = new Fake({ events: [["Hit", struct([["Data", bytes(255)]])]] });
  const event = new Writer()
    .count(0)
    .target("1.1")
    .bits(1, 20)
    .bits(5000, 24)
    .count(1)
    .append(new Uint8Array(1 << 19));
  for (let n = 0; n < 40 && !waiting.connection.ended; n++) waiting.message(Lane.Large, 1, event.bytes());
  assertEnded(waiting, "overwhelmed", /waiting/);

  const endless = new Fake();
  for (let number = 3; number < 20_000 && !endless.connection.ended; number++) {
    const w = new Writer().bits(number, 16).bits(0, 16).bits(255, 8).bit(0);
    endless.deliver(
      Buffer.concat([w.bit(1).bits(Lane.Ordered, 3).bits(0, 3).bit(1).bits(255, 8).bits(0, 2).bytes(), new Uint8Array(256)]),
    );
  }
  assertEnded(endless, "protocol error", /too large/);
});

test("the deepest family neither overflows the stack nor takes quadratic time", () => {
  const fake = new Fake();
  const depth = 30_000;
  for (let first = 1; first <= depth; first += 500) {
    const slots = Array.from({ length: 500 }, (_, i) => first + i);
    fake.state(Object.fromEntries(slots.map((n) => [n, { id: `${n}.1`, ...(n < depth && { 0: [n + 1, 1] }) }])));
  }
  fake.client.poll();
  assert.equal(fake.client.entities.size, depth);
  fake.state({}, { removals: [[depth, true]] });
  fake.client.poll();
  assert.equal(fake.client.entities.size, 0);
});

test("damaged welcomes, state and messages end in a Disconnect or in nothing, never in an exception", (t) => {
  const reported = t.mock.method(console, "error", () => {});
  t.mock.method(console, "warn", () => {});
  const random = seeded(5);
  const smooth = struct([
    ["A", types.angle(9), "smooth"],
    ["Q", types.quaternion, "smooth"],
  ]);
  const lists = struct([
    [
      "L",
      slice(
        9,
        struct([
          ["B", bytes(9)],
          ["S", types.steps(99)],
        ]),
      ),
    ],
    ["E", types.entity],
  ]);
  const schema = {
    components: [
      ["Smooth", smooth],
      ["Lists", lists],
    ],
    events: [["Hit", lists]],
    input: [["In", byte]],
  };
  const noise = (length) => Uint8Array.from({ length }, () => random(256) | (random(2) && random(256)));
  const damage = (data, from) => {
    for (let n = 1 + random(2); n > 0; n--) data[from + random(data.length - from)] ^= 1 << random(8);
    return data;
  };
  const outcomes = new Map();
  for (let run = 0; run < 900; run++) {
    const fake = new Fake(run % 3 ? schema : damage(welcome(schema), 10), { stepWorld: (tick) => [...tick.all()] });
    const { client, deliver } = fake;
    if (client && run % 3) {
      client.onEvent("Hit", () => {});
      client.setInput({});
      fake.state({ 1: { id: "1.1", mode: 3, 2: [1, 2, 3, 4, 5] }, 2: { id: "2.1", 0: [1, 1], 3: [] } });
      fake.deliver = (packet) => deliver(random(3) ? packet : damage(packet, 5));
    }
    for (let n = 0; n < 6 && client?.poll(); n++) {
      for (const entity of client.entities.values()) JSON.stringify([entity.state, entity.view, client.globals.view]);
      fake.wait(1);
      if (random(4)) fake.state({ [1 + random(2)]: { id: `${1 + random(3)}.1`, mode: random(4), 2: [n, 2, 3, 4, 5], 3: [] } });
      else if (random(2))
        fake.deliver(
          fake.packet((w) => fake.header(w).bits(0b10, 2).count(0).bits(0b11100, 5).append(noise(12)).bits(0, 32).bits(0, 32)),
        );
      else fake.message(random(7), random(2), noise(random(30)));
    }
    const outcome = fake.connection.ended?.reason ?? "alive";
    outcomes.set(outcome, (outcomes.get(outcome) ?? 0) + 1);
  }
  assert.equal(reported.mock.callCount(), 0);
  for (const outcome of ["alive", "incompatible", "protocol error"])
    assert.ok(outcomes.get(outcome) > 20, JSON.stringify([...outcomes]));
});
