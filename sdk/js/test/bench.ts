/** Times a client with 500 ghosts that all move in every tick at 64 Hz. It prints the median tick's figures. */

import { getHeapStatistics } from "node:v8";
import { writeCode } from "../src/wire/encode.js";
import { Fake, seeded, types } from "./fake.js";

const ghosts = 500;
const perPacket = 250;
const ticks = 2000;

const axis = types.steps(65_535);
const body = types.struct([
  [
    "Pos",
    types.struct(
      [
        ["X", axis],
        ["Y", axis],
      ],
      19,
    ),
    "smooth",
  ],
  ["Heading", types.angle(8), "smooth"],
  ["Health", types.uint(7)],
]);
const fake = new Fake({ components: [["Body", body]] });
const { client } = fake;
const random = seeded(1);
for (let slot = 1; slot <= ghosts; slot++) fake.state({ [slot]: { id: `${slot}.1`, 2: [30_000, 30_000, 0, 100] } });

/** Each ghost's words differ a little from where their last two ticks point. */
function deltas(first) {
  return fake.packet((w) => {
    fake
      .header(w)
      .bits(0b1000, 4)
      .count(first - 1)
      .bits(0b100, 3)
      .count(0)
      .count(1);
    for (let n = 0; n < perPacket; n++) {
      w.bit(1);
      for (const [bits, spread] of [
        [16, 5],
        [16, 5],
        [8, 3],
        [7, 1],
      ])
        writeCode(w, random(spread) - (spread >> 1), 0, bits, bits >> 1);
    }
    w.bits(0, 5).bit(0);
  });
}

let sum = 0;
const read = (side) => () => {
  for (const entity of client.all("Body")) sum += entity[side].Body.Pos.X;
};
let packets = [];
const stages = {
  decode: () => packets.forEach(fake.deliver),
  poll: () => client.poll(),
  view: read("view"),
  state: read("state"),
};

const samples = Object.fromEntries(
  Object.keys(stages).flatMap((name) => ["ns", "B"].map((unit) => [`${name}-${unit}/ghost`, []])),
);
for (let tick = 0; tick < ticks; tick++) {
  fake.wait(1);
  packets = [deltas(1), deltas(1 + perPacket)];
  fake.payloads.length = 0;
  for (const [name, run] of Object.entries(stages)) {
    const heap = getHeapStatistics().used_heap_size;
    const start = performance.now();
    run();
    samples[`${name}-ns/ghost`].push((performance.now() - start) * 1e6);
    samples[`${name}-B/ghost`].push(getHeapStatistics().used_heap_size - heap);
  }
}
if (client.status !== "connected" || client.stats.updates < 0.9 * ghosts * ticks || !sum) {
  throw new Error(`the benchmark did not run as meant: ${client.disconnect}`);
}
const median = (list) => list.sort((a, b) => a - b)[list.length >> 1];
console.log(
  JSON.stringify(Object.fromEntries(Object.entries(samples).map(([unit, list]) => [unit, Math.round(median(list) / ghosts)]))),
);
