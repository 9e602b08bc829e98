import assert from "node:assert/strict";
import { test } from "node:test";
import { ask, join, play, probe, sleep, until } from "./rig.js";
import { agrees, witness } from "./truth.js";

test("state stays exact, and memory level, while the low bits of ticks and packets wrap", async () => {
  const client = await join("ada", { conditions: { rtt: 20, jitter: 3, loss: 0.03 } });
  const seen = witness(client);
  play(client, () => client.setInput({ Yaw: 1 }), seen.look);
  const heaps = [];
  while (client.stats.tick < 72_000) {
    await ask("churn", "on");
    await sleep(5000);
    await ask("churn", "off");
    await agrees(client);
    await seen.check();
    await ask("forget");
    await sleep(10_000);
    globalThis.gc();
    heaps.push(Math.round((process.memoryUsage().heapUsed + process.memoryUsage().arrayBuffers) / 1e6));
  }
  const { OnTime, Rejoins } = await probe(client);
  await until(async () => (await probe(client)).OnTime > OnTime + 128);
  console.log({ ...client.stats, OnTime, megabytes: heaps.join(" ") });
  assert.equal(Rejoins, 0);

  assert.ok(heaps.at(-1) < heaps[3] + 10);
});
