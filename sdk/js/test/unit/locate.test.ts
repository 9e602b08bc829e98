import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "../../src/index.js";
import { dialerFor } from "../../src/net/locate.js";
import { within } from "../../src/net/waiting.js";
import { listRooms } from "../../src/rooms.js";

const says = (body, status = 200) => Response.json(body, { status });
const swallows = ({ signal }) => new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));

/** Stands in for nodes, by their URLs without the query. It logs requests, and the tickets that WebSockets are shown. */
function standIns(t, routes, options = {}) {
  const rig = { routes, log: [], setup: {}, verdict: 0 };
  t.mock.method(globalThis, "fetch", async (url, init) => {
    init.signal.throwIfAborted();
    rig.log.push([url, init.headers?.Authorization, init.body].filter(Boolean).join(" "));
    return routes[url.origin + url.pathname](init);
  });
  class WebSocket extends EventTarget {
    readyState = 1;
    bufferedAmount = 0;
    constructor(readonly url) {
      super();
      setImmediate(() => this.dispatchEvent(new Event("open")));
    }
    send(ticket) {
      rig.log.push(`${this.url} ${Buffer.from(ticket)}`);
      this.dispatchEvent(new MessageEvent("message", { data: Uint8Array.of(rig.verdict).buffer }));
    }
    close() {}
  }
  const dialer = dialerFor({ url: "https://a.test", ...options }, { WebSocket }, rig.setup);
  rig.dial = (pass) => {
    rig.setup.pass = pass;
    rig.log.length = 0;
    return within(60_000, undefined, dialer);
  };
  return rig;
}

test("options that contradict each other are refused before any request", async (t) => {
  const { log } = standIns(t, {});
  for (const options of [
    { room: "a", code: "b" },
    { code: "b", create: true },
    { room: "a", properties: { map: "x" } },
    { ticket: "t", room: "a" },
    { ticket: "t", spectate: true },
    { private: true },
    { capacity: 2 },
    { create: true, spectate: true },
  ]) {
    await assert.rejects(connect({ url: "https://a.test", ...options }), { name: "TypeError", message: /create/ });
  }
  assert.deepEqual(log, []);
});

test("a backend gets the choice and the token, and may name the server", async (t) => {
  const rig = standIns(
    t,
    {
      "https://backend.test/enter": () => says({ ticket: "first", room: "r1", code: "C", server: "https://b.test/sub" }),
      "https://b.test/sub/rejoin": () => says({ ticket: "second", room: "r2" }),
    },
    {
      joinUrl: "https://backend.test/enter?own=1",
      token: "secret",
      version: "1 2",
      create: true,
      capacity: 3,
      properties: { "m=p": "#" },
    },
  );
  await rig.dial();
  assert.deepEqual(rig.setup.room, { id: "r1", code: "C" });
  assert.deepEqual(rig.log, [
    "https://backend.test/enter?own=1&version=1+2&create=1&capacity=3&p.m%3Dp=%23 Bearer secret",
    "wss://b.test/sub/play first",
  ]);
  await rig.dial("pass");
  assert.deepEqual(rig.setup.room, { id: "r2", code: "" });
  assert.deepEqual(rig.log, ["https://b.test/sub/rejoin pass", "wss://b.test/sub/play second"]);
});

test("bases from a server are untrusted, and with no answer the pass is tried where the room was", async (t) => {
  let answer = {};
  const rig = standIns(t, { "https://a.test/join": () => says({ ticket: "t", ...answer }) });
  for (const server of ["http://b.test", "javascript:alert(1)", "/path", {}]) {
    answer = { server };
    await assert.rejects(rig.dial(), /may not send a player/);
  }
  answer = { server: "https://b.test", others: ["http://c.test", "https://d.test", 7, "https://a.test/", "https://fifth.test"] };
  await rig.dial();
  await rig.dial("pass");
  assert.deepEqual(rig.log, [...["b", "a", "d"].map((node) => `https://${node}.test/rejoin pass`), "wss://b.test/play pass"]);
});

test("one good node is enough, whatever the others do", async (t) => {
  let asked = 0;
  const rig = standIns(t, {
    "https://a.test/join": () => says({ ticket: "t", others: ["https://b.test", "https://c.test", "https://d.test"] }),
    "https://a.test/rejoin": swallows,
    "https://b.test/rejoin": () => says({ error: "draining" }, 503),
    "https://c.test/rejoin": () => says({ error: "who?" }, 403),
    "https://d.test/rejoin": () => (asked++ ? says({ ticket: "new" }) : says({ error: "soon" }, 503)),
  });
  await rig.dial();
  await rig.dial("pass");
  assert.equal(rig.log.at(-1), "wss://d.test/play new");
});

test("a node's refusal is final, and a transport's only the third time", async (t) => {
  const rig = standIns(t, { "https://a.test/rejoin": () => says({ error: "cheat", reason: 15 }, 403) });
  await assert.rejects(rig.dial("pass"), { reason: "banned", detail: "cheat" });
  rig.routes["https://a.test/rejoin"] = () => says({ ticket: "pass" });
  rig.verdict = 6;
  for (const reason of ["timed out", "timed out", "refused"]) await assert.rejects(rig.dial("pass"), { reason });
});

test("listRooms fills in what is left out, and says why it has failed", async (t) => {
  const rig = standIns(t, { "https://a.test/rooms": () => says([{ id: "r", players: 2, properties: null }]) });
  const [{ id, players, locked, properties }] = await listRooms({ url: "https://a.test", game: "a b" });
  assert.deepEqual([rig.log, id, players, locked, properties], [["https://a.test/rooms?game=a+b"], "r", 2, false, {}]);
  rig.routes["https://a.test/rooms"] = () => says({ error: "not you", reason: 7 }, 403);
  await assert.rejects(listRooms({ url: "https://a.test" }), { reason: "refused", detail: "not you" });
  rig.routes["https://a.test/rooms"] = () => new Response("<h1>", { status: 404 });
  await assert.rejects(listRooms({ url: "https://a.test" }), /status 404 and no rooms/);
});
