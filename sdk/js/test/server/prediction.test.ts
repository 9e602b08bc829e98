import assert from "node:assert/strict";
import { test } from "node:test";
import { ask, join, play, probe, ticksPass, until } from "./rig.js";
import * as rules from "./rules.js";

const lagging = { rtt: 80, jitter: 5, loss: 0.05 };

function thrash(client) {
  let frame = 0;
  return () => {
    const a = frame++ / 9;
    client.setInput({
      Move: { X: 0.8 + 0.2 * Math.cos(a), Y: Math.sin(a) },
      Yaw: a * 1.7,
      Aim: { X: Math.cos(a), Y: Math.sin(a * 1.3), Z: Math.sin(a * 0.7) },
      Boost: frame % 20 < 12,
      Fire: frame % 7 === 0,
    });
  };
}

/** Plays until the server has had every input of a stretch in time, and gives the corrections within that. */
async function correctionsWhileOnTime(client) {
  const stretch = await until(async () => {
    const before = await probe(client);
    await ticksPass(client, 2);
    const first = client.stats.corrections;
    await ticksPass(client, 16);
    const corrections = client.stats.corrections - first;
    const after = await probe(client);
    return before.OnTime > 0 && before.Missed === after.Missed && { corrections };
  });
  return stretch.corrections;
}

test("a step that matches the server's is never corrected while its input is in time", async () => {
  await ask("balls");
  let replayed = 0;
  const client = await join("ada", {
    ...rules,
    stepWorld(t) {
      rules.stepWorld(t);
      if (t.replaying) replayed++;
    },
    conditions: lagging,
  });
  play(client, thrash(client));
  await until(() => [...client.all("Ball")].length === 2 && client.controlled.state.Ship.Shots > 0);
  const { Shots } = client.controlled.state.Ship;
  for (let stretches = 0; stretches < 5 || client.controlled.state.Ship.Shots < Shots + 12; stretches++) {
    assert.equal(await correctionsWhileOnTime(client), 0);
  }
  assert.ok(client.controlled.predicted && [...client.all("Ball")].every((ball) => ball.predicted));

  const { corrections } = client.stats;
  replayed = 0;
  await ask("shove", "ada");
  await until(() => client.stats.corrections > corrections && replayed > 0);
  assert.equal(await correctionsWhileOnTime(client), 0);

  client.setInputDelay(12);
  await ticksPass(client, 64);
  assert.equal(await correctionsWhileOnTime(client), 0);
});

test("a step that differs is corrected", async () => {
  const step = (t, entity, input) => rules.step(t, entity, { ...input, Boost: true });
  const client = await join("bob", { ...rules, step });
  play(client, () => client.setInput({}));
  await until(() => client.controlled);
  assert.ok((await correctionsWhileOnTime(client)) > 0);
});

/** Fires in every other frame, and gives the milliseconds from the first press until a shot shows. */
async function timeToShot(name, prediction) {
  const client = await join(name, { ...rules, conditions: { rtt: 200 } });
  client.setPrediction(prediction);
  let frame = 0;
  let pressedAt = 0;
  let shownAt = 0;
  client.onChange("Ship", (entity, _, after) => {
    if (entity.owned && after.Shots) shownAt ||= performance.now();
  });
  const stop = play(client, () => {
    if (!client.controlled) return;
    pressedAt ||= performance.now();
    client.setInput({ Fire: frame++ % 2 === 0 });
  });
  await until(() => shownAt);
  stop();
  assert.equal(client.controlled.predicted, prediction);
  return shownAt - pressedAt;
}

test("prediction answers input before the server can, and not when it is off", async () => {
  let tries = 0;
  await until(async () => (await timeToShot(`cy ${tries++}`, true)) < 100);
  assert.ok((await timeToShot("cy", false)) >= 200);
});

test("the server's view of a press and of a request is what was drawn", async () => {
  const client = await join("di", { conditions: { rtt: 60 } });
  const pacer = () => [...client.all("Pacer")][0];
  play(client, undefined, () => pacer()?.view);
  client.setInput({});
  await until(() => client.controlled && pacer());
  // On a slow machine the view may be beyond the newest state, or further back than the server rewinds.
  await until(async () => {
    const drawn = pacer().view.Pacer.Along;
    const { interpolated } = client.clock;
    client.setInput({ Fire: true });
    client.setInput({});
    const { Seen } = await client.request("Probe", {});
    await ticksPass(client, 16);
    const { SeenByInput } = await probe(client);
    for (const time of [drawn, Seen, SeenByInput])
      assert.ok(Math.abs(time - interpolated) <= 1 / 64, `${time} for ${interpolated}`);
    return !Number.isInteger(drawn);
  });
});

test("with broadcast input, others and the world-wide values are predicted too", async () => {
  const ring = {
    game: "ring",
    conditions: lagging,
    step(t, entity, input) {
      t.edit(entity, "Fighter").Steps += input.Pace;
    },
    stepWorld(t) {
      t.editGlobal("Round").Clock++;
    },
    onMissing: (last) => last,
  };
  const [ada, bob] = await Promise.all(["ada", "bob"].map((name) => until(() => join(name, ring))));
  ada.setInput({ Pace: 1 });
  bob.setInput({ Pace: -2 });
  play(ada);
  play(bob);
  const other = () => [...ada.all("Fighter")].find(({ owned, state }) => !owned && state.Fighter.Steps < -20);
  await until(other);
  const read = () => [
    other().state.Fighter.Steps,
    ada.globals.state.Round.Clock,
    ada.stats.corrections,
    Math.floor(ada.clock.predicted),
  ];
  await until(async () => {
    const before = read();
    await ticksPass(ada, 30);
    const [steps, clock, corrections, ticks] = read().map((value, i) => value - before[i]);
    assert.deepEqual({ steps, clock, corrections }, { steps: -2 * ticks, clock: ticks, corrections: 0 });
    return ada.clock.predicted > ada.stats.tick + 3;
  });
});
