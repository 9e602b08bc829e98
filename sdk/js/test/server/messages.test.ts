import assert from "node:assert/strict";
import { test } from "node:test";
import { Refusal } from "../../src/index.js";
import { decode } from "../../src/wire/decode.js";
import { encode } from "../../src/wire/encode.js";
import { ask, bad, join, play, probe, ticksPass, until } from "./rig.js";
import { agrees } from "./truth.js";

const upTo = (n) => Array.from({ length: n }, (_, i) => i);
const rising = (list) => [...list].sort((a, b) => a - b);
const pattern = (size, seed) => Uint8Array.from({ length: size }, (_, i) => seed + i * 31 + (i >> 8));

async function playing(name, conditions) {
  const client = await join(name, { conditions });
  play(client);
  await until(() => client.controlled);
  return client;
}

test("each lane keeps its promise under loss, for events and commands of all sizes", async () => {
  const client = await playing("ada", bad);
  const lanes = ["Unreliable", "Sequenced", "Reliable", "Ordered"];
  const sizes = [0, 1, 13, 14, 15, 253, 254, 255, 509, 510, 511, 1500];
  const events = lanes.map(() => []);
  const commands = lanes.map(() => []);
  const damaged = [];
  lanes.forEach((name, lane) => {
    client.onEvent(name, ({ N }, target) => events[lane].push(target === client.controlled ? N : -1));
    client.onCommand(lane, (data, from) => {
      const [n] = data;
      commands[lane].push(n);
      if (from !== "" || Buffer.compare(data, pattern(1 + sizes[n % sizes.length], n))) damaged.push([lane, n]);
    });
  });
  const count = 60;
  for (const n of upTo(count)) {
    lanes.forEach((name, lane) => {
      client.send(name, { N: n }, client.controlled.id);
      client.command(lane, pattern(1 + sizes[n % sizes.length], n));
    });
    await ticksPass(client, 1);
  }
  await until(() => [events, commands].every((got) => got[2].length >= count && got[3].length >= count));
  await probe(client);
  assert.deepEqual(damaged, []);
  for (const [unreliable, sequenced, reliable, ordered] of [events, commands]) {
    assert.deepEqual(ordered, upTo(count));
    assert.deepEqual(rising(reliable), upTo(count));
    assert.deepEqual(sequenced, rising(new Set(sequenced)));
    assert.deepEqual(rising(unreliable), rising(new Set(unreliable)));
  }
  // These may all be lost, so go on until a split one has made it on each lane.
  await until(() => {
    for (const lane of [0, 1]) client.command(lane, pattern(1 + sizes[8], 8));
    return commands[0].includes(8) && commands[1].includes(8);
  }, 100);
});

test("the largest messages arrive whole, which takes the chunks' numbers round", async () => {
  const client = await playing("bob", { rtt: 10, loss: 0.03 });
  const got = [];
  client.onCommand(3, (data) => got.push(data));
  client.onEvent("Reliable", ({ Data }) => got.push(Data));
  client.command(3, pattern(256 << 10, 1));
  client.command(3, pattern(3000, 2));
  await until(() => got.length === 2);
  client.send("Reliable", { N: 1, Data: pattern(20_000, 3) });
  await until(() => got.length === 3);
  assert.deepEqual(got, [pattern(256 << 10, 1), pattern(3000, 2), pattern(20_000, 3)]);
  assert.throws(() => client.command(3, new Uint8Array((256 << 10) + 1)), /at most 262144 bytes/);
});

test("every kind of field goes to the server and back unchanged", async () => {
  const client = await playing("cy");
  const values = new Set();
  await ask("churn", "on");
  await until(() => {
    for (const { state } of client.all("Everything")) values.add(state.Everything);
    return values.size >= 40;
  });
  await ask("churn", "off");
  const me = client.controlled.id;
  const Everything = client.controlled.world.schema.components.named("Everything");
  for (const value of values) {
    const again = decode(Everything, encode(Everything, value));
    for (const map of ["Scores", "ByNumber", "ByEntity"])
      assert.deepEqual([...again[map]], [...value[map]], "in the server's order");
  }
  for (const seen of [...values].slice(0, 40)) {
    // The server refuses floats that are not finite, and entities that are out of scope.
    const value = { ...seen, Single: 1.5, Double: -1e-300, Friend: me, ByEntity: new Map([[me, 3]]) };
    assert.deepEqual(await client.request("Everything", value), value);
  }

  const cut = await client.request("Everything", {
    Small: 1000,
    Big: 2n ** 70n,
    Biggest: -1,
    Share: Number.NaN,
    Heading: 3 * Math.PI,
    Name: `${"é".repeat(19)}世`,
    Path: Array(9).fill({ X: 64, Y: -5 }),
  });
  const { Small, Big, Biggest, Share, Heading, Name, Path, Facing, Normal, Turn } = cut;
  assert.deepEqual(
    { Small, Big, Biggest, Share, Heading, Name, Path, Facing, Normal, Turn },
    {
      Small: 90,
      Big: 2n ** 63n - 1n,
      Biggest: 0n,
      Share: -1,
      Heading: -Math.PI,
      Name: "é".repeat(19),
      Path: Array(6).fill({ X: 64, Y: 0 }),
      Facing: { X: 1, Y: 0 },
      Normal: { X: 0, Y: 0, Z: 1 },
      Turn: { X: 0, Y: 0, Z: 0, W: 1 },
    },
  );
});

test("mistakes and refusals name their cause", async () => {
  const client = await playing("di");
  const { id } = client.controlled;
  await assert.rejects(client.request("Probe", { Refuse: true }, id), new Refusal("Probe", id, "as you wished"));
  await assert.rejects(client.request("Probe", {}, "4000.1"), Refusal);
  await assert.rejects(client.request("Prob", {}), /no request Prob; it has: Everything, Probe/);
  await assert.rejects(
    client.request("Everything", { Nested: { Inner: { Mass: "1" } } }),
    /Everything.Nested.Inner.Mass must be a number/,
  );
  await assert.rejects(client.request("Everything", { Weapon: "spoon" }), /Weapon must be the name of a constant/);
  assert.throws(() => client.setInput({ fire: true }), /Controls has no field fire/);
  assert.throws(() => client.send("Ordered", {}, "me"), /me is no entity's id/);
  assert.throws(() => client.command(9, new Uint8Array()), /no command 9/);
  assert.throws(() => client.write(id, "Cursor", { Level: 4 }), /do not let Level be written/);
  assert.throws(() => client.setConditions({ loss: 5 }), /from 0 to 1/);

  const refused = new Promise((resolve) => client.on("refusal", resolve));
  client.send("Forbidden", {}, id);
  const { what, target } = await refused;
  assert.deepEqual({ what, target }, { what: "Forbidden", target: id });

  assert.throws(() => {
    for (let i = 0; i < 1e6; i++) client.command(0, new Uint8Array());
  }, /too many messages/);
});

test("relays, proposals and owners' writes reach other players under loss", async () => {
  const [ada, bob] = await Promise.all([playing("ada", bad), playing("bob", bad)]);
  const relayed = [];
  bob.onCommand(3, (data, from) => relayed.push([from, data]));
  ada.relay(3, "bob", pattern(700, 1));
  ada.relay(3, "", pattern(0, 0));
  await until(() => relayed.length === 2);
  assert.deepEqual(relayed, [
    ["ada", pattern(700, 1)],
    ["ada", pattern(0, 0)],
  ]);

  const trapOf = (client) => until(() => [...client.all("Settings")][0]);
  const [trap] = await Promise.all([trapOf(ada), trapOf(bob)]);
  const ours = { Title: "pit", Steps: [1, 2] };
  const theirs = { Speed: 50, Colour: { R: 1, G: 2, B: 3, A: 4 } };
  await Promise.all([ada.propose(trap.id, "Settings", ours), bob.propose(trap.id, "Settings", theirs)]);
  assert.equal(trap.state.Settings.Title, "pit", "the result is in the world when the promise settles");
  await until(() => trap.state.Settings.Speed === 50);
  assert.deepEqual(trap.state.Settings, { ...ours, ...theirs, Maker: 9 });
  await assert.rejects(ada.propose(trap.id, "Settings", { Speed: 13 }), /unlucky/);
  await assert.rejects(ada.propose(trap.id, "Settings", { Maker: 1 }), /do not let Maker be proposed/);

  const own = ada.controlled;
  const copy = await until(() => bob.entities.get(own.id));
  for (let x = 0; x <= 20; x++) {
    ada.write(own.id, "Cursor", { At: { X: 5 * x, Y: 0 }, Secret: x });
    assert.equal(own.view.Cursor.Secret, x);
    await ticksPass(ada, 1);
    assert.equal(own.state.Cursor.Secret, x, "the server's older values do not show through");
  }
  await until(() => copy.state.Cursor.At.X === 100);
  assert.deepEqual(copy.state.Cursor, { At: { X: 100, Y: 0 }, Note: "", Level: 3 });
  assert.throws(() => bob.write(own.id, "Cursor", { Note: "mine" }), /does not own/);

  ada.write(own.id, "Cursor", { Note: "darn it" });
  assert.equal(own.state.Cursor.Note, "darn it");
  await until(() => own.state.Cursor.Note === "**** it");
  ada.write(own.id, "Cursor", { Note: "sorry" });
  await until(() => copy.state.Cursor.Note === "sorry");
  await agrees(ada);
});
