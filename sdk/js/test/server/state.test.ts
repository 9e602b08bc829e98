import assert from "node:assert/strict";
import { test } from "node:test";
import { ask, bad, join, play, until } from "./rig.js";
import { agrees, witness } from "./truth.js";

/** Rebuilds the world from the hooks alone, and notes what they do out of order. */
function follow(client) {
  const log = { mirror: new Map(), problems: [], counts: {} };
  const count = (what) => {
    log.counts[what] = (log.counts[what] ?? 0) + 1;
  };
  const expect = (ok, problem) => ok || log.problems.push(problem);
  client.on("appear", (entity) => {
    expect(!log.mirror.has(entity.id), `${entity.id} appeared twice`);
    expect(!entity.parent || log.mirror.has(entity.parent.id), `${entity.id} appeared before its parent`);
    expect(client.globals.state.Weather, "an entity came before the world-wide values");
    log.mirror.set(entity.id, { ...entity.state });
  });
  client.on("disappear", (entity, why) => {
    expect(log.mirror.delete(entity.id), `${entity.id} disappeared twice`);
    expect(!entity.children.size, `${entity.id} disappeared before its children`);
    count(why);
  });
  for (const name of ["Everything", "Version", "Secrets", "Huge", "Place", "Pacer", "Tag", "Ship", "Cursor"]) {
    client.onChange(name, (entity, before, after) => {
      const state = log.mirror.get(entity.id);
      try {
        assert.deepEqual(before, state[name]);
        assert.notDeepEqual(before, after);
      } catch (error) {
        log.problems.push(`${entity.id} ${name}: ${error.message}`);
      }
      if (after) state[name] = after;
      else delete state[name];
      count(!before ? "added" : !after ? "removed" : `changed ${name}`);
      if (entity.parent) count("child");
    });
  }
  client.onEvent("Changed", ({ Version, Last, Weapon }, target) => {
    expect(Last || Weapon, "an event came before the constant that it names");
    if (!target) return;
    expect(log.mirror.has(target.id), `an event came for ${target.id} while it was not shown`);
    // An entity that went before its state could come is shown as it last was.
    expect(target.state.Version.Number >= Version || target.ghost.gone, `an event came before the state of ${target.id}`);
    count(Last ? "last event" : "event");
  });
  return log;
}

test("under loss, each state that a client shows is one that the server had, and they end up equal", async () => {
  const clients = await Promise.all([join("ada", { conditions: bad }), join("bob", { conditions: { rtt: 120, loss: 0.1 } })]);
  const logs = clients.map(follow);
  const witnesses = clients.map(witness);
  clients.forEach((client, i) => {
    play(client, undefined, () => {
      witnesses[i].look();
      for (const entity of client.entities.values()) assert.deepEqual(Object.keys(entity.view), Object.keys(entity.state));
    });
  });

  await ask("churn", "on");
  const wanted = ["destroyed", "out of scope", "added", "removed", "changed Huge", "child", "event", "last event"];
  await until(() => {
    for (const { counts } of logs)
      assert.ok(counts["changed Version"] > 300 && wanted.every((what) => counts[what] >= 3), JSON.stringify(counts));
    return new Set(witnesses.flatMap(({ views }) => [...views])).size === 3;
  });
  await ask("churn", "off");
  await Promise.all(clients.map(agrees));

  await Promise.all(witnesses.map((one) => one.check()));
  clients.forEach((client, i) => {
    assert.deepEqual(logs[i].problems, []);
    assert.deepEqual(logs[i].mirror, new Map([...client.entities].map(([id, { state }]) => [id, { ...state }])));
    assert.ok(client.stats.loss > 0);
  });
});
