import assert from "node:assert/strict";
import { test } from "node:test";
import { impair } from "../../src/net/conditions.js";
import { chooseTransports, dial } from "../../src/net/dial.js";
import { within } from "../../src/net/waiting.js";

const settle = async () => {
  for (let turn = 0; turn < 20; turn++) await new Promise(setImmediate);
};

/** Dials stand-ins for a browser's two transports, and logs what is done with them. */
function dialStandIns(t, { offered = true, datagram = 1200 } = {}) {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const log = [];
  const rig = { log };
  const offer = { webtransport: offered ? { url: "https://127.0.0.1:1/play", hashes: ["00ff"] } : undefined };
  t.mock.method(globalThis, "fetch", async () => Response.json(offer));
  t.after(() => delete globalThis.WebTransport);
  globalThis.WebTransport = class {
    closed = new Promise(() => {});
    ready = new Promise((resolve, reject) => Object.assign(rig, { ready: resolve, fail: reject }));
    datagrams = { maxDatagramSize: datagram, readable: new ReadableStream(), writable: new WritableStream() };
    constructor(_, { serverCertificateHashes }) {
      log.push(`webtransport ${serverCertificateHashes[0].value}`);
    }
    async createBidirectionalStream() {
      log.push("webtransport hello");
      return { writable: new WritableStream(), readable: new Response(Uint8Array.of(0)).body };
    }
    close() {
      if (!log.includes("webtransport closed")) log.push("webtransport closed");
      rig.fail(new Error("closed"));
    }
  };
  class WebSocket extends EventTarget {
    readyState = 1;
    bufferedAmount = 0;
    constructor(url) {
      super();
      log.push(url);
      rig.open = () => this.dispatchEvent(new Event("open"));
    }
    send() {
      log.push("websocket hello");
      this.dispatchEvent(new MessageEvent("message", { data: new ArrayBuffer(1) }));
    }
    close() {
      log.push("websocket closed");
    }
  }
  rig.socket = within(60_000, undefined, (signal) =>
    dial("https://127.0.0.1:1/base/", chooseTransports(undefined, WebSocket), "ticket", signal),
  );
  return rig;
}

const [started, fallback] = ["webtransport 0,255", "wss://127.0.0.1:1/base/play"];

test("WebTransport has a second to itself, and then the first that is open gets the ticket", async (t) => {
  const rig = dialStandIns(t);
  await settle();
  t.mock.timers.tick(999);
  await settle();
  assert.deepEqual(rig.log, [started]);
  t.mock.timers.tick(1);
  await settle();
  rig.open();
  assert.equal((await rig.socket).transport, "websocket");
  assert.deepEqual(rig.log, [started, fallback, "websocket hello", "webtransport closed"]);
});

test("a late WebTransport still wins if it is first", async (t) => {
  const rig = dialStandIns(t);
  await settle();
  t.mock.timers.tick(1000);
  await settle();
  rig.ready();
  assert.equal((await rig.socket).transport, "webtransport");
  assert.deepEqual(rig.log, [started, fallback, "webtransport hello", "websocket closed"]);
});

for (const [why, options] of Object.entries({
  "is not offered": { offered: false },
  "has small datagrams": { datagram: 1000 },
})) {
  test(`WebSocket starts at once if WebTransport ${why}`, async (t) => {
    const rig = dialStandIns(t, options);
    await settle();
    rig.ready?.();
    await settle();
    rig.open();
    assert.equal((await rig.socket).transport, "websocket");
  });
}

test("added conditions delay and lose packets, change at run time, and need no timers while packets come", (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  let now = 0;
  t.mock.method(performance, "now", () => now);
  let conditions = { rtt: 100, jitter: 0, loss: 0 };
  let arrive = () => {};
  const log = [];
  const inner = { send: ([n]) => log.push(`out ${n} at ${now}`), listen: (receive) => (arrive = receive) };
  const socket = impair(inner, () => conditions);
  socket.listen(([n]) => log.push(`in ${n} at ${now}`));
  for (; now <= 150; now += 25) {
    if (now === 50) conditions = { rtt: 0, jitter: 0, loss: 1 };
    if (now === 150) conditions = { rtt: 0, jitter: 0, loss: 0 };
    socket.send([now]);
    arrive([now]);
  }
  assert.deepEqual(log, ["out 0 at 50", "in 0 at 50", "out 25 at 75", "in 25 at 75", "out 150 at 150", "in 150 at 150"]);
});
