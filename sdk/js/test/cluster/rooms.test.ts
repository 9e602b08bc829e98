import assert from "node:assert/strict";
import { test } from "node:test";
import { listRooms } from "../../src/rooms.js";
import { ask, join, play, until } from "../server/rig.js";

const [near, far] = process.argv.slice(3);
const ring = {
  url: near,
  game: "ring",
  step(t, entity, input) {
    t.edit(entity, "Fighter").Steps += input.Pace;
  },
};

const listed = (url, id) => until(async () => (await listRooms({ url })).find((room) => room.id === id));

/** Waits until the player has walked in a room, ahead of the server, and gives their steps. */
async function walk(client, room) {
  const steps = () => client.controlled.state.Fighter.Steps;
  await until(() => client.room.id === room && client.controlled.predicted);
  const [first, { tick }] = [steps(), client.stats];
  return until(
    () => client.stats.tick > tick + 20 && client.clock.predicted > client.stats.tick && steps() > first + 20 && steps(),
  );
}

test("rooms are created, listed, matched and watched", async () => {
  const maker = await join("", { ...ring, create: true, capacity: 2, properties: { map: "dunes & more" } });
  const { code, capacity, properties } = await listed(far, maker.room.id);
  assert.deepEqual([code, capacity, properties], [maker.room.code, 2, { map: "dunes & more" }]);
  assert.deepEqual((await join("", { ...ring, url: far, properties })).room, maker.room);
  await assert.rejects(join("", { ...ring, code }), { reason: "full" });
  const watcher = await join("", { ...ring, code, spectate: true });
  await until(() => watcher.poll() && watcher.entities.size === 2);
  assert.equal(watcher.controlled, undefined);

  const { room } = await join("", { ...ring, create: true, private: true });
  assert.ok(!(await listRooms({ url: near })).some(({ id }) => id === room.id));
});

test("a client follows a code to another node, and then a move to a younger room", async () => {
  await ask("open-far", "old");
  const { code } = await listed(near, "old");
  const client = await join("", { ...ring, code });
  const rooms = [];
  client.on("status", (status) => status === "connected" && rooms.push(client.room.id));
  play(client, () => client.setInput({ Pace: 1 }));
  const before = await walk(client, "old");
  await ask("open-near", "young");
  const young = await listed(far, "young");
  await until(() => ask("move", client.player).then(() => client.room.id === "young"), 500);
  assert.ok((await walk(client, "young")) > before);
  assert.deepEqual([rooms.at(-1), client.room.code], ["young", young.code]);
});

test("a client gets past a dead node that swallows requests, to an earlier save", async (t) => {
  await ask("open-far", "trail");
  const client = await join("", { ...ring, url: far, room: "trail" });
  play(client, () => client.setInput({ Pace: 1 }));
  await walk(client, "trail");
  const { player, controlled } = client;
  await ask("save", "trail");
  await walk(client, "trail");

  const { fetch } = globalThis;
  t.mock.method(globalThis, "fetch", (url, init) => (`${url}`.startsWith(far) ? new Promise(() => {}) : fetch(url, init)));
  client.setConditions({ loss: 1 });
  await ask("kill");
  await until(() => client.status === "resuming");
  client.setConditions({});
  await walk(client, "trail");
  assert.deepEqual([client.player, client.controlled.id], [player, controlled.id]);
});
