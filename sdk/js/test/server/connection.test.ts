import assert from "node:assert/strict";
import net from "node:net";
import { test } from "node:test";
import { connect, Disconnect } from "../../src/index.js";
import { ask, join, play, probe, sleep, ticksPass, until, url } from "./rig.js";
import * as rules from "./rules.js";

/** A TCP proxy to the server that can cut its connections, turn new ones away, or swallow all. */
async function startProxy(t) {
  const sockets = new Set();
  const proxy = { mode: "open", url: "", cut: () => sockets.forEach((socket) => void socket.destroy()) };
  const server = net.createServer((near) => {
    if (proxy.mode === "shut") return near.destroy();
    const far = net.connect(Number(new URL(url).port), "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from.setNoDelay());
      from.on("data", (data) => proxy.mode === "mute" || to.write(data));
      from.on("error", () => {}).on("close", () => to.end());
    }
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  proxy.url = `http://127.0.0.1:${server.address().port}`;
  t.after(() => {
    proxy.cut();
    server.close();
  });
  return proxy;
}

function statuses(client) {
  const heard = [];
  client.on("status", (status) => heard.push(status));
  return heard;
}

test("a cut connection resumes as the same player, time after time", async (t) => {
  const proxy = await startProxy(t);
  const client = await join("ada", { url: proxy.url, ...rules });
  const heard = statuses(client);
  const gone = [];
  client.on("disappear", ({ id }, why) => gone.push(`${id} ${why}`));
  play(client);
  client.setInput({ Boost: true });
  const { id } = await until(() => client.controlled);
  await until(() => client.controlled.state.Ship.Fuel < 100);
  const { bytesIn } = client.stats;

  proxy.mode = "shut";
  const unanswered = client.request("Probe", {});
  proxy.cut();
  await assert.rejects(unanswered, Disconnect);
  assert.deepEqual([client.status, client.entities.size, client.controlled, client.poll()], ["resuming", 0, undefined, true]);
  assert.ok(gone.includes(`${id} disconnected`));
  assert.throws(() => client.command(3, new Uint8Array()), Disconnect);
  await sleep(300);
  proxy.mode = "open";
  await until(() => client.controlled);

  proxy.cut();
  await until(() => heard.length === 4 && client.controlled);
  assert.deepEqual(heard, ["resuming", "connected", "resuming", "connected"]);
  assert.deepEqual([client.player, client.controlled.id], ["ada", id]);
  assert.ok((await probe(client)).Rejoins >= 2);
  assert.ok(client.stats.bytesIn > bytesIn);
  await until(async () => (await probe(client)).OnTime > 0);
});

test("a silent connection times out and resumes, and closing stops that", async (t) => {
  const proxy = await startProxy(t);
  const client = await until(() => join("bob", { url: proxy.url, game: "ring" }));
  play(client);
  const { id } = await until(() => client.controlled);
  proxy.mode = "mute";
  await until(() => client.status === "resuming");
  proxy.mode = "open";
  proxy.cut();
  assert.equal((await until(() => client.controlled)).id, id);

  proxy.mode = "shut";
  proxy.cut();
  await until(() => client.status === "resuming");
  await client.close();
  assert.deepEqual([client.status, client.disconnect.reason, client.poll()], ["closed", "left", false]);
});

test("a client that is not polled stays connected, and carries on by itself once it has been", async () => {
  // The ring's time-out is two seconds, which a stalled machine can exceed, so that may take another try.
  await until(async () => {
    const client = await join("cy", { game: "ring" });
    const heard = statuses(client);
    await ticksPass(client, 150);
    assert.equal(client.entities.size, 0, "the world is empty until the first poll");
    client.poll();
    const { Clock } = client.globals.state.Round;
    await until(() => client.globals.state.Round.Clock > Clock + 30);
    return heard.length === 0;
  });
});

test("leaving, kicking and replacing each end with their reason", async () => {
  const [leaver, rogue, first] = await Promise.all([join("di", { conditions: { rtt: 30 } }), join("ed"), join("flo")]);
  for (const client of [leaver, rogue, first]) play(client);
  await until(() => leaver.controlled && rogue.controlled && first.controlled);

  const relayed = new Promise((resolve) => first.onCommand(3, resolve));
  const heard = statuses(leaver);
  leaver.relay(3, "flo", Uint8Array.of(7));
  const closing = leaver.close();
  assert.deepEqual([heard, leaver.entities.size, leaver.poll()], [["closed"], 0, false]);
  await closing;
  assert.deepEqual(await relayed, Uint8Array.of(7));
  await until(async () => (await ask("connected", "di")) === null);

  rogue.command(255, new TextEncoder().encode("<b>out</b>"));
  await until(() => !rogue.poll());
  assert.deepEqual([rogue.disconnect.reason, rogue.disconnect.detail], ["kicked", "<b>out</b>"]);

  await join("flo");
  await until(() => !first.poll());
  assert.equal(first.disconnect.reason, "replaced");
});

test("a page that unloads leaves at once", async (t) => {
  const page = new EventTarget();
  for (const method of ["addEventListener", "removeEventListener"]) {
    globalThis[method] = page[method].bind(page);
    t.after(() => delete globalThis[method]);
  }
  const client = await join("gus");
  await until(() => ask("connected", "gus"));
  client.setConditions({ loss: 1 });
  page.dispatchEvent(new Event("pagehide"));
  assert.equal(client.disconnect.reason, "left");
  await until(async () => (await ask("connected", "gus")) === null);
  assert.equal(await ask("drops", "gus"), 0);
});

test("joining fails with an error that says why", async (t) => {
  const refused = (reason, detail) => (error) => error.reason === reason && detail.test(error.detail);
  await assert.rejects(connect({ url }), refused("refused", /who are you/));
  await assert.rejects(join("hal", { game: "chess" }), refused("incompatible", /no game "chess"/));
  await assert.rejects(connect({ url, ticket: "nonsense" }), refused("refused", /not valid/));

  const ticketFor = async (name) => {
    const response = await fetch(`${url}/join`, { method: "POST", headers: { Authorization: `Bearer ${name}` } });
    return (await response.json()).ticket;
  };
  const ticket = await ticketFor("ivy");
  assert.equal((await join("", { ticket })).player, "ivy");
  await assert.rejects(connect({ url, ticket }), refused("refused", /has been used/));
  await assert.rejects(
    connect({ url, game: "ring", ticket: await ticketFor("jo") }),
    refused("incompatible", /runs zoo, not ring/),
  );

  await assert.rejects(connect(), /url must be like/);
  await assert.rejects(connect({ url: "127.0.0.1:7777" }), /url must be like/);
  await assert.rejects(connect({ url: `${url}/nothing` }), /status 404 and no ticket/);
  await assert.rejects(connect({ url, WebSocket: null }), /--experimental-websocket/);
  await assert.rejects(connect({ url, transport: "webtransport" }), /no transport "webtransport"/);

  const proxy = await startProxy(t);
  proxy.mode = "shut";
  await assert.rejects(connect({ url: proxy.url }), /cannot be reached/);
  proxy.mode = "mute";
  await assert.rejects(connect({ url: proxy.url, signal: AbortSignal.timeout(50) }), { name: "TimeoutError" });
});
