/** Compares what a client holds with what the server's Inspect gives. */

import assert from "node:assert/strict";
import { ask, until } from "./rig.js";

/** The schema does not say which lone floats are single precision in Go, so the client gives them as doubles. */
const singles = /\.(Share|Radians|Heading|Pitch|Mass|Wind|Height|Speed|Place\.Turn)$/;

export function assertSame(actual, truth, path) {
  if (typeof truth === "number") return assertSame(actual, { $int: truth }, path);
  if (truth === null || typeof truth !== "object") return assert.equal(actual, truth, path);
  if ("$int" in truth) {
    assert.equal(typeof actual, /\.(Big|Biggest|Wait)$/.test(path) ? "bigint" : "number", path);
    return assert.equal(BigInt(actual), BigInt(truth.$int), path);
  }
  if ("$float" in truth) {
    // Go's own sine may differ from the nearest in its last bit.
    if (path.includes(".Facing.")) return assert.ok(Math.abs(actual - Number(truth.$float)) < 1e-7, path);
    const round = singles.test(path) ? Math.fround : Number;
    return assert.equal(round(actual) + 0, round(Number(truth.$float)) + 0, `${path}: ${actual}, not ${truth.$float}`);
  }
  if ("$bytes" in truth) return assert.deepEqual(actual, new Uint8Array(Buffer.from(truth.$bytes, "hex")), path);
  if ("$map" in truth) {
    assert.equal(actual.size, truth.$map.length, path);
    for (const [key, item] of truth.$map) assertSame(actual.get(key), item, `${path}[${key}]`);
    return;
  }
  assert.equal(Array.isArray(actual), Array.isArray(truth), path);
  assert.deepEqual(
    Object.keys(actual).sort(),
    Object.keys(truth).sort(),
    `${path}: ${Object.keys(actual)} for ${Object.keys(truth)}`,
  );
  for (const key of Object.keys(truth)) assertSame(actual[key], truth[key], `${path}.${key}`);
}

/** Takes from the server's components what a player is not shown. */
export function asSeen({ childOf: _parent, teleported: _jump, ...state }, { owned, friendly }) {
  const hidden = (name) => (/^Owner|^Ammo|^Secret$/.test(name) && !owned) || name.startsWith(friendly ? "Others" : "Team");
  const visible = (fields) => Object.fromEntries(Object.entries(fields).filter(([name]) => !hidden(name)));
  return Object.fromEntries(Object.entries(state).map(([name, fields]) => [name, visible(fields)]));
}

/** Waits until the client's state and views are exactly the server's world, which must have come to rest. */
export function agrees(client) {
  return until(async () => {
    const { entities, globals, weapons } = await ask("world", client.player);
    const shown = [...client.entities.values()].filter((entity) => !entity.state.Pacer);
    assert.deepEqual(shown.map(({ id }) => id).sort(), Object.keys(entities).sort());
    for (const entity of shown) {
      const { id, kind, owned, friendly, parent } = entity;
      const { state, ...truth } = entities[id];
      assert.deepEqual({ kind, owned, friendly, parent: parent?.id ?? "" }, truth, id);
      assertSame(entity.state, asSeen(state, truth), id);
      assert.deepEqual(entity.view, entity.state, id);
      assert.deepEqual(entity.children, new Set(shown.filter((other) => other.parent === entity)));
    }
    assertSame(client.globals.state, globals, "globals");
    assert.deepEqual(client.globals.view, client.globals.state);
    for (const [name, weapon] of Object.entries(weapons)) assertSame(client.constant("Weapon", name), weapon, name);
    return true;
  }, 150);
}

/** Notes each state of the herd that a client shows, and checks them against what the server had. */
export function witness(client) {
  const states = new Map();
  const views = new Set();
  return {
    views,
    look() {
      for (const { id, state, owned, friendly } of client.all("Version")) {
        const key = `${id} ${state.Version.Number}`;
        views.add(`${owned} ${friendly}`);
        states.set(`${key},${owned},${friendly}`, { key, state: { ...state }, owned, friendly });
      }
    },
    async check() {
      const seen = [...states.values()];
      for (let first = 0; first < seen.length; first += 50) {
        const batch = seen.slice(first, first + 50);
        const past = await until(() => ask("past", batch.map(({ key }) => key).join()));
        for (const one of batch) assertSame(one.state, asSeen(past[one.key], one), one.key);
      }
      states.clear();
    },
  };
}
