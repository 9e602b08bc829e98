/** What the tests against a real server share. internal/sdkcheck starts one, and passes its URL. */

import { after, afterEach } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "../../src/index.js";

export { sleep };
export const url = process.argv[2].replace(/\/$/, "");
export const bad = { rtt: 40, jitter: 12, loss: 0.15 };

const stops = [];
afterEach(() => Promise.all(stops.splice(0).map((stop) => stop())));
// A client that leaves a timer or a socket behind would keep a game's process alive.
after(() => setTimeout(() => process.exit(3), 60_000).unref());

/** Calls one of the server's routes for tests. */
export async function ask(route, argument = "") {
  return (await fetch(`${url}/test/${route}`, { method: "POST", body: argument })).json();
}

/** Joins, and leaves when the test ends. */
export async function join(name, options = {}) {
  const client = await connect({ url, game: "zoo", token: name, ...options });
  stops.push(() => client.close());
  return client;
}

/** Polls as a render loop would, until the test ends or the result is called. */
export function play(client, before = () => {}, afterwards = () => {}) {
  const timer = setInterval(() => {
    before();
    client.poll();
    afterwards();
  }, 8);
  const stop = () => clearInterval(timer);
  stops.unshift(stop);
  return stop;
}

/** Waits until a check gives something true without throwing, and gives that. */
export async function until(check, every = 10) {
  const deadline = performance.now() + 120_000;
  for (;;) {
    let problem = new Error(`it never came true: ${check}`);
    try {
      const result = await check();
      if (result) return result;
    } catch (error) {
      problem = error;
    }
    if (performance.now() > deadline) throw problem;
    await sleep(every);
  }
}

export async function ticksPass(client, ticks) {
  const end = client.stats.tick + ticks;
  await until(() => client.stats.tick >= end);
}

export const probe = (client) => client.request("Probe", {}, client.controlled.id);
