import assert from "node:assert/strict";
import { test } from "node:test";
import { Fake, tickLength, types } from "../fake.js";

const body = types.struct([
  ["X", types.steps(60_000), "smooth"],
  ["Yaw", types.angle(8), "smooth"],
  ["Mark", types.uint(8)],
]);
const controls = types.struct([
  ["Pace", types.uint(8)],
  ["Hold", types.bool],
  ["Fire", types.bool, "press"],
]);
const schema = {
  components: [
    ["Body", body],
    ["Spin", types.struct([["Q", types.quaternion, "smooth"]])],
  ],
  input: [["Controls", controls]],
};
const near = (actual, expected, within = 1e-6) =>
  assert.ok(Math.abs(actual - expected) <= within, `${actual} is not ${expected}`);

/** Runs ticks of four frames each, and gives what each frame drew. `at` gives a tick's statement, or null to lose it. */
function film(fake, ticks, at, options) {
  const frames = [];
  for (const end = fake.tick + ticks; fake.tick < end; ) {
    const statement = at(fake.tick + 1);
    if (statement === null) fake.wait(1);
    else fake.state(statement ? { 1: { id: "1.1", ...statement } } : {}, options);
    const { now } = fake;
    for (let frame = 0; frame < 4; frame++) {
      fake.now = now + (frame * tickLength) / 4;
      fake.client.poll();
      const { view } = fake.client.entities.get("1.1");
      frames.push({ ...view.Body, ...view.Spin?.Q, ...fake.client.clock });
    }
    fake.now = now;
  }
  return frames;
}

const steady = (tick) => ({ 2: [10 * tick, 6 * tick, tick & 255] });
const steps = (frames) => frames.slice(1).map(({ X }, i) => X - frames[i].X);

function moving() {
  const fake = new Fake(schema);
  film(fake, 64, steady);
  return fake;
}

test("smooth fields move evenly and turn the short way, and others change at their tick", () => {
  const fake = moving();
  for (const { X, Yaw, Mark, interpolated } of film(fake, 64, steady)) {
    near(X, 10 * interpolated);
    near(Math.sin(Yaw), Math.sin((6 * interpolated * Math.PI) / 128));
    assert.equal(Mark, Math.floor(interpolated) & 255);
  }
  near(fake.client.clock.interpolated, fake.tick, 1);
  fake.client.setInterpolation(false);
  assert.equal(film(fake, 1, steady).at(-1).X, 10 * fake.tick);
});

test("a rotation turns at an even speed", () => {
  const fake = new Fake(schema);
  const frames = film(fake, 40, (tick) => ({ 3: tick % 2 ? [3, 2047, 2047, 2047] : [3, 2047, 2047, 4094] })).slice(-8);
  for (const { Z, W, interpolated } of frames) near(Math.atan2(Z, W), (Math.abs((interpolated % 2) - 1) * Math.PI) / 4);
});

test("what has been at rest starts to move in the tick that it did", () => {
  const fake = moving();
  const rest = 10 * fake.tick;
  assert.equal(film(fake, 20, () => undefined).at(-1).X, rest);
  const start = fake.tick;
  const frames = film(fake, 3, (tick) => ({ 2: [rest + 10 * (tick - start), 0, 0] }));
  for (const { X, interpolated } of frames) near(X, rest + 10 * Math.max(interpolated - start, 0));
});

test("nothing blends across a teleport", () => {
  const fake = moving();
  const jump = fake.tick + 3;
  const frames = film(fake, 8, (tick) => (tick < jump ? steady(tick) : { 1: [jump], 2: [30_000 + 10 * tick, 0, 0] }));
  for (const { X, interpolated } of frames)
    near(X, interpolated < jump ? 10 * Math.min(interpolated, jump - 1) : 30_000 + 10 * interpolated);
});

test("when state is late motion goes on for a while, and the error then fades out", () => {
  const fake = moving();
  const last = 10 * fake.tick;
  const blind = film(fake, 12, () => null);
  near(blind[12].X, 10 * blind[12].interpolated);
  near(blind.at(-1).X, last + 64);
  const after = film(fake, 16, () => ({ 2: [last, 0, 0] }));
  assert.ok(steps([blind.at(-1), ...after]).every((step) => step <= 0 && step > -2));
  assert.equal(after.at(-1).X, last);
});

test("regular loss moves the view back far enough to need no guessing", () => {
  const fake = moving();
  const lossy = (tick) => (tick % 8 < 3 ? null : { 2: [10 * tick + (tick % 2), 0, 0] });
  film(fake, 128, lossy);
  const frames = film(fake, 64, lossy);
  assert.ok(frames.every(({ interpolated, server }) => server - interpolated > 4 && server - interpolated < 5));
  film(fake, 6 * 64, steady);
  near(fake.client.clock.server - fake.client.clock.interpolated, 1.3, 0.2);
});

/** Gives a client whose step moves it at its input's pace, and the inputs of its ticks. */
function predicting(step = () => {}) {
  const inputs = [];
  const fake = new Fake(schema, {
    step(t, entity, input) {
      if (!t.replaying) inputs.push(input);
      t.edit(entity, "Body").X += input.Pace + 0.4;
      step(t, entity);
    },
  });
  fake.client.setInput({});
  const run = (ticks, x, more) => film(fake, ticks, () => ({ mode: 3, 2: [x, 0, 0], ...more }), { group: 1 });
  run(64, 100);
  inputs.length = 0;
  return { fake, inputs, run };
}

test("a correction counts once and fades in, unless it is a teleport", () => {
  const { fake, run } = predicting();
  assert.equal(fake.client.stats.corrections, 0, "less than half a step is rounded away");
  const frames = run(16, 200);
  assert.equal(fake.client.stats.corrections, 1);
  assert.equal(frames[0].X, 100);
  assert.ok(steps(frames).every((step) => step >= 0 && step < 2));
  assert.equal(frames.at(-1).X, 200);
  assert.equal(run(1, 900, { 1: [fake.tick + 1] })[0].X, 900);
});

test("a press between two ticks counts once with its own aim, and a brief hold is not lost", () => {
  const { fake, inputs, run } = predicting();
  for (const input of [{ Pace: 7, Fire: true }, { Pace: 9, Fire: true, Hold: true }, { Fire: true }]) fake.client.setInput(input);
  run(3, 100);
  assert.deepEqual(inputs.slice(0, 2), [
    { Pace: 7, Hold: true, Fire: true },
    { Pace: 0, Hold: false, Fire: false },
  ]);
});

test("a step that throws changes nothing, and is reported once", (t) => {
  const reported = t.mock.method(console, "error", () => {});
  const { fake, run } = predicting((tick, entity) => tick.edit(entity, "Boddy"));
  fake.client.setInput({ Pace: 5 });
  assert.equal(run(8, 100).at(-1).X, 100);
  assert.match(reported.mock.calls.at(-1).arguments[0].message, /no component Boddy/);
  assert.equal(reported.mock.callCount(), 1);
});

test("while the server is silent, prediction stops after about a second", () => {
  const { fake } = predicting();
  const newest = fake.tick;
  near(film(fake, 200, () => null).at(-1).predicted, newest + 64, 2);
});
