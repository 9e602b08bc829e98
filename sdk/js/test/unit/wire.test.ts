import assert from "node:assert/strict";
import { test } from "node:test";
import { fromText, Malformed, Reader, Writer } from "../../src/wire/bits.js";
import { Lane } from "../../src/wire/lanes.js";
import { Link, Packet } from "../../src/wire/link.js";
import { seeded } from "../fake.js";

const empty = (w) => w.bits(0, 2);

test("what is written is read back, at any alignment", () => {
  const random = seeded(1);
  const w = new Writer();
  const reads = [];
  for (let i = 0; i < 3000; i++) {
    const n = random(33);
    const value = random(2 ** n);
    const count = Math.min(value, 2 ** 32 - 2);
    const id = `${random(2 ** random(25))}.${1 + random(2 ** random(25) - 1)}`;
    w.bits(value, n).count(count).target(id).target("");
    reads.push((r) => assert.deepEqual([r.bits(n), r.count(), r.target(), r.target()], [value, count, id, ""]));
  }
  const r = new Reader(w.bytes());
  for (const read of reads) read(r);
  assert.throws(() => r.bits(8), Malformed);
});

test("numbers over their limits are malformed, and text is cut between characters", () => {
  assert.throws(() => new Reader(new Uint8Array(16)).count(), Malformed);
  assert.throws(() => new Reader(new Writer().count(9).bytes()).count(8), Malformed);
  assert.throws(() => new Reader(new Writer().count(2 ** 31).bytes()).blob(Infinity), Malformed);
  assert.throws(() => new Reader(new Writer().bits(25, 5).bits(-1, 32).bytes()).id(), Malformed);
  assert.deepEqual(fromText("aé世", 5), fromText("aé"));
});

test("the packets are those of the examples in docs/wire.md", () => {
  const client = new Link(assert.fail, () => {});
  assert.equal(Buffer.from(client.packet(1, empty, false)).toString("hex"), "01000000ff00");
  client.receive(Uint8Array.of(1, 0, 0, 0, 255, 0), 2);
  client.queue(Lane.Control, 0, Uint8Array.of(2), 2);
  assert.equal(Buffer.from(client.packet(2, empty, false)).toString("hex"), "0200010000160102");
});

/** Runs two links against each other, one millisecond for each packet, and checks that every verdict is true. */
function converse({ seed, packets, loss, blackout = () => false, each = () => {} }) {
  const random = seeded(seed);
  const got = [[], [], [], [], []];
  const processed = new Set();
  const verdicts = [];
  const a = new Link(assert.fail, () => {});
  const b = new Link(
    (lane, _, message) => got[lane].push(message),
    (r) => processed.add(r.bits(24)),
  );
  const flying = new Map();
  const post = (to, packet, now) => {
    assert.ok(packet.length <= Packet.Size);
    for (let copies = random(50) ? 1 : 2; copies > 0; copies--) {
      const due = now + 3 + random(6);
      if (now > packets || !(random(100) < loss || blackout(now, to === a)))
        flying.set(due, [...(flying.get(due) ?? []), [to, packet]]);
    }
  };
  for (let now = 1; now < packets + 3000; now++) {
    if (now < packets) each(a, now, random);
    const payload = (w, _, heard) => heard.push((delivered) => verdicts.push([now, delivered])) && w.bits(now, 24);
    post(b, a.packet(now, payload, false), now);
    post(a, b.packet(now, empty, false), now);
    for (const [to, packet] of flying.get(now) ?? []) to.receive(packet, now);
    flying.delete(now);
  }
  assert.ok(verdicts.length > packets + 2000 && a.drained);
  assert.ok(verdicts.every(([number, delivered], i) => number === i + 1 && delivered === processed.has(number)));
  return got;
}

const numbered = (n, size) => new Uint8Array(new Uint32Array(size >> 2).fill(n).buffer);
function numberOf(message) {
  const words = new Uint32Array(message.buffer);
  assert.ok(words.every((word) => word === words[0]));
  return words[0];
}

test("lanes keep their promises while packet and chunk numbers wrap, under loss, reordering and duplication", () => {
  let sent = 0;
  const got = converse({
    seed: 2,
    packets: 70_000,
    loss: 10,
    each(link, now, random) {
      if (now % 5) return;
      // Five chunks at a time take this lane's 16 bits round.
      link.queue(Lane.Sequenced, 0, numbered(sent, 1028), now);
      for (const lane of [0, Lane.Reliable, Lane.Ordered]) link.queue(lane, 0, numbered(sent, 4 + random(300)), now);
      sent++;
    },
  }).map((messages) => messages.map(numberOf));
  const all = Array.from({ length: sent }, (_, n) => n);
  const rising = (list) => [...list].sort((x, y) => x - y);
  assert.deepEqual(got[Lane.Ordered], all);
  assert.deepEqual(rising([...got[Lane.Reliable], ...got[Lane.Large]]), all);
  for (const lane of [0, Lane.Sequenced]) {
    assert.deepEqual(got[lane], rising(new Set(got[lane])));
    assert.ok(got[lane].length > sent / 2 && got[lane].at(-1) > sent - 50);
  }
});

test("verdicts stay exact when the list of gaps fills up, on one side or both", () => {
  converse({ seed: 3, packets: 3000, loss: 40, blackout: (now, back) => back && now % 1000 < 600 });
  converse({ seed: 4, packets: 3000, loss: 50, blackout: (now, back) => now % 1000 < 500 === back });
});
