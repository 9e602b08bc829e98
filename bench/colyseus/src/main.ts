// Measures the plaza on Colyseus, and prints the keys of `tickwire bench --json` that apply.
// This process is the clients'. Usage: node src/main.ts [SECONDS]

import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@colyseus/sdk";
import { Bot } from "./bot.ts";
import { ask, startServer } from "./child.ts";
import { type Census, everyTick, period, players, tickRate, type Usage } from "./workload.ts";

const warmUpTicks = 90;
/** Clients join slowly, as V8 would otherwise still be compiling the server during the measurement. */
const ticksBetweenJoins = 3;
/** Inputs are spread over the tick in as many batches as tickwire's bots use. */
const phases = 8;
/** How many milliseconds clients get to match the stopped world. */
const settleTime = 5000;

const seconds = Number(process.argv[2] ?? 10);
if (!(seconds >= 0.1 && Number.isFinite(seconds)) || process.argv.length > 3) {
  fail("give one argument, the seconds to measure for, of at least 0.1");
}

const [server, port] = await startServer();
const client = new Client(`ws://127.0.0.1:${port}`);
const bots: Bot[] = [];
for (let phase = 0; phase < phases; phase++) {
  everyTick(() => {
    for (let i = phase; i < bots.length; i += phases) bots[i]?.frame();
  }, phase / phases);
}
await Promise.all(
  Array.from({ length: players }, async (_, i) => {
    await sleep(i * ticksBetweenJoins * period);
    bots.push(await Bot.join(client, i + 1));
  }),
);
await sleep(warmUpTicks * period);

for (const bot of bots) bot.resetCounts();
const usage = await ask<Usage>(server, { measure: 1000 * seconds });
const updates = bots.reduce((sum, bot) => sum + bot.updates, 0);
const patches = bots.reduce((sum, bot) => sum + bot.patches, 0);
const lost = bots.find((bot) => bot.lost)?.lost;
if (lost) fail(`a client lost its connection: ${lost}`);
if (updates === 0) fail("no update arrived during the measurement");
const divergence = await settle(await ask<Census>(server, { freeze: true }));

// The two processes' spans differ by a tick or two, so compare per tick.
const updatesPerTick = updates / (patches / players);
const achieved = (1000 * usage.ticks) / usage.elapsed;
const result = {
  rooms: 1,
  clients: players,
  tick_rate: tickRate,
  achieved_tick_rate: achieved,
  tick_p99_ms: usage.tickP99,
  holds_rate: achieved >= 0.99 * tickRate && usage.tickP99 < period,
  inputs_per_tick: usage.inputs / usage.ticks,
  updates,
  bits_per_update: (8 * usage.bytesOut) / usage.ticks / updatesPerTick,
  bytes_per_client_second: (1000 * usage.bytesOut) / players / usage.elapsed,
  cpu_ms_per_tick: usage.cpu / usage.ticks,
  cpu_ns_per_update: (1e6 * usage.cpu) / usage.ticks / updatesPerTick,
  peak_rss_mib: usage.peakRSS / 2 ** 20,
  converged: divergence === undefined,
  divergence,
};
process.stdout.write(`${JSON.stringify(result)}\n`, () => {
  if (divergence) fail(`the clients did not converge: ${divergence}`);
  process.exit();
});

/** Waits until every client matches the census, or else returns a difference. */
async function settle(census: Census): Promise<string | undefined> {
  for (const deadline = performance.now() + settleTime; ; ) {
    await sleep(300);
    const difference = bots.map((bot) => bot.divergence(census)).find(Boolean);
    if (!difference || performance.now() > deadline) return difference;
  }
}

function fail(reason: string): never {
  console.error(`colyseus: ${reason}`);
  process.exit(1);
}
