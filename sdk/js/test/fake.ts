/** A server that says whatever a test wants, in virtual time, to a real client. */

import { WireClient } from "../src/client.js";
import { Connection } from "../src/connection.js";
import { Listeners } from "../src/listeners.js";
import { fromText, Writer } from "../src/wire/bits.js";
import { Lane } from "../src/wire/lanes.js";
import { Link } from "../src/wire/link.js";

const text = (w, value) => w.blob(fromText(value));
const u64 = (w, value) => w.bits(value % 2 ** 32, 32).bits(value / 2 ** 32, 32);
const f64 = (w, value) => w.append(new Uint8Array(Float64Array.of(value).buffer));

/** A type is a function that writes it. */
export const types = {
  bool: (w) => w.bits(0, 8).bits(0, 2),
  uint: (bits) => (w) => u64(u64(w.bits(2, 8).bits(1, 2), 0), 2 ** bits - 1),
  /** A float whose words are its values. */
  steps: (most) => (w) => f64(f64(w.bits(3, 8).bits(2, 2), 0), most).count(most),
  angle: (bits) => (w) => w.bits(6, 8).bits(2, 2).count(bits),
  quaternion: (w) => w.bits(9, 8).bits(2, 2).count(12),
  entity: (w) => w.bits(10, 8),
  bytes: (most) => (w) => w.bits(13, 8).count(most),
  array: (length, item) => (w) => item(w.bits(15, 8).count(length)),
  slice: (most, item) => (w) => item(w.bits(16, 8).count(most)),
  /** Each field is [name, type, "smooth" or "press"]. */
  struct:
    (fields, kind = 18) =>
    (w) => {
      w.bits(kind, 8).count(fields.length);
      for (const [name, type, tag] of fields)
        type(
          text(w, name)
            .count(0)
            .bits(0, 2)
            .count(0)
            .bit(tag === "smooth")
            .bit(tag === "press"),
        );
    },
};

/** Lists are of [name, type]. The components are numbered from 2. */
export function welcome({ components = [], input = [], events = [], requests = [], tick = 1000, version = 1 } = {}) {
  const w = u64(u64(new Writer().bits(1, 8).bits(version, 8), tick), 7);
  for (const count of [64, 64, 1000, 10_000, 5000, 500, 100, 200, 0]) w.count(count);
  text(text(text(w, "ada"), ""), "fake");
  const builtin = [
    ["childOf", types.struct([["Parent", types.entity]])],
    ["teleported", types.struct([["Tick", types.uint(32)]])],
  ];
  for (const list of [[...builtin, ...components], [], input, events, requests, requests]) {
    w.count(list.length);
    for (const [name, type] of list) type(text(w, name));
  }
  w.count(0);
  for (const _ of events) w.bits(Lane.Reliable, 2);
  for (let id = 0; id < 256; id++) w.count(id < 4 ? id + 1 : 0);
  return w.bytes();
}

export const tickLength = 1000 / 64;

export class Fake {
  now = 1;
  /** The messages, and the payloads' readers, that the client has sent. */
  messages = [];
  payloads = [];

  constructor(schema = {}, rules = {}) {
    this.tick = schema.tick ?? 1000;
    this.link = new Link(
      (lane, _, message) => this.messages.push({ lane, message }),
      (r) => this.payloads.push(r),
    );
    const socket = {
      transport: "websocket",
      listen: (receive) => {
        this.deliver = receive;
      },
      send: (packet) => this.link.receive(packet, this.now),
      close: () => {},
    };
    this.settings = {
      rules,
      listeners: new Listeners(),
      entities: new Map(),
      totals: { bytesIn: 0, bytesOut: 0, updates: 0, corrections: 0 },
      now: () => this.now,
      prediction: true,
      interpolation: true,
      inputDelay: 0,
    };
    this.connection = new Connection(socket, this.settings);
    this.message(Lane.Control, 0, schema instanceof Uint8Array ? schema : welcome(schema));
    if (this.connection.ended) return;
    this.state({ 0: { id: "0.1" } });
    this.client = new WireClient(this.connection, this.settings, () => Promise.reject(new Error("no network")));
  }

  packet(payload = (w) => w.bit(0)) {
    return this.link.packet(this.now, payload, false);
  }

  message(lane, tagged, bytes) {
    this.link.queue(lane, tagged, bytes, this.now);
    while (this.link.hasChunks && !this.connection.ended) {
      this.deliver(this.packet());
      if (this.link.unsettled.length > 100) this.acknowledge();
    }
    // Both sides' packets are acknowledged only by the next.
    if (this.link.unsettled.length > 100) this.acknowledge();
  }

  /** Waits until the client has had to send something. */
  acknowledge() {
    this.now += 100;
    this.connection.upkeep(this.now);
  }

  /** Moves on by some ticks without sending. */
  wait(ticks) {
    this.tick += ticks;
    this.now += ticks * tickLength;
  }

  /** Writes the start of a tick's payload, up to its first operation. Removals are [slot, destroyed, last event]. */
  header(w, { group = 0, removals = [] } = {}) {
    w.bit(1).bits(this.tick, 16).bit(0).count(group).bit(0);
    let next = 0;
    for (const [slot, destroyed, lastEvent] of removals) {
      w.bit(1)
        .bit(destroyed)
        .count(slot - next)
        .bit(lastEvent);
      if (lastEvent) w.count(lastEvent / 2 ** 20).bits(lastEvent, 20);
      next = slot + 1;
    }
    return w.bit(0).count(0);
  }

  /** Sends the next tick: by slot, "defer" or a statement `{id, mode, 2: words...}` of components with one part. */
  state(slots = {}, options = {}) {
    this.wait(1);
    this.deliver(
      this.packet((w) => {
        this.header(w, options);
        let next = 0;
        for (const [slot, statement] of Object.entries(slots)) {
          if (slot > next) w.bits(0b10, 2).count(slot - next - 1);
          if (statement === "defer") w.bits(0b1000, 4).count(0);
          else this.statement(w.bits(0b10000, 5), statement);
          next = Number(slot) + 1;
        }
        w.bits(0, 5).bit(1);
      }),
    );
  }

  statement(w, { id, mode = 0, ...components }) {
    const { list } = this.connection.session.welcome.schema.components;
    const indexes = Object.keys(components).map(Number);
    w.bit(1).id(id).count(0).count(mode).count(0).count(indexes.length);
    for (const [i, index] of indexes.entries()) w.count(index - (indexes[i - 1] ?? -1) - 1);
    for (const index of indexes) {
      if (!components[index].length) w.bits(0, list[index].parts.length);
      else w.bit(1);
      for (const [i, word] of components[index].entries()) w.bits(word, list[index].bits[i]);
    }
  }

  /** Sends the first event, of one byte, about the entity in a slot as of a tick. */
  event(lane, id, slot, number, tick, value) {
    this.message(
      lane,
      1,
      new Writer().count(0).target(id).bits(number, 20).bits(tick, 24).count(slot).count(0).bits(value, 8).bytes(),
    );
  }
}

/** Gives whole numbers below a bound, the same ones for a seed. */
export function seeded(seed) {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}
