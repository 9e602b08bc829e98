/** Encodes the game's messages, keeps them within the server's limits, and matches replies to requests. */

import { Refusal } from "./api.js";
import { fromText, join, type Reader, Writer } from "./wire/bits.js";
import { readValue } from "./wire/decode.js";
import { amend, writeLeaves, writeValue } from "./wire/encode.js";
import { Lane } from "./wire/lanes.js";
import type { Layout } from "./wire/layout.js";
import type { Link } from "./wire/link.js";
import { Flag, visible } from "./wire/type.js";
import type { Welcome } from "./wire/welcome.js";
import type { Cell } from "./world/entity.js";

enum Most {
  Command = 256 << 10,
  Relay = 16 << 10,
  /** How many seconds' worth of messages may go at once. */
  Burst = 4,
}

enum Type {
  Event,
  Request,
  Relay,
  Proposal,
}

interface Pending {
  what: string;
  target: string;
  reply: Layout | undefined;
  deadline: number;
  resolve(reply: unknown): void;
  reject(error: Error): void;
}

export class Outbox {
  #serial = 0;
  readonly #pending = new Map<number, Pending>();
  #allowance = Infinity;
  #counted = 0;
  readonly #link: Link;
  readonly #welcome: Welcome;
  readonly #now: () => number;

  constructor(link: Link, welcome: Welcome, now: () => number) {
    this.#link = link;
    this.#welcome = welcome;
    this.#now = now;
  }

  /** `view` is the time that is on the screen. */
  event(name: string, value: unknown, target: string, view: number): void {
    const { events, eventLanes } = this.#welcome.schema;
    const layout = events.named(name);
    const w = new Writer()
      .count(Type.Event)
      .count(layout.index)
      .target(target)
      .bits(Math.round(view * 64), 22);
    this.#queue(eventLanes[layout.index]!, 1, writeValue(w, layout, value).bytes());
  }

  request(name: string, value: unknown, target: string, view: number): Promise<unknown> {
    const { requests, replies } = this.#welcome.schema;
    const layout = requests.named(name);
    const w = new Writer()
      .count(Type.Request)
      .count(layout.index)
      .target(target)
      .bits(Math.round(view * 64), 22);
    return this.#ask(writeValue(w.bits(this.#serial, 24), layout, value), name, target, replies.numbered(layout.index));
  }

  propose(cell: Cell, changes: object): Promise<unknown> {
    const { layout, entity } = cell;
    const open = (flags: number): boolean => !(flags & (Flag.Once | Flag.FromOwner)) && visible(flags, entity.audience);
    const [after, leaves] = amend(layout, cell.value, changes, open, "proposed");
    const changed = new Set(leaves);
    const w = new Writer().count(Type.Proposal).count(layout.index).target(entity.id).bits(this.#serial, 24);
    for (const leaf of layout.ordered) {
      w.bit(changed.has(leaf));
      if (changed.has(leaf)) writeLeaves(w, layout, [leaf], after);
    }
    return this.#ask(w, layout.name, entity.id, undefined);
  }

  command(id: number, data: Uint8Array): void {
    this.#queue(this.#laneOf(id, data, Most.Command), 0, join([Uint8Array.of(id), data]));
  }

  relay(id: number, to: string, data: Uint8Array): void {
    const lane = this.#laneOf(id, data, Most.Relay);
    this.#queue(lane, 1, join([new Writer().count(Type.Relay).count(id).bit(0).blob(fromText(to, 128)).bytes(), data]));
  }

  #laneOf(id: number, data: Uint8Array, most: number): number {
    const lane = this.#welcome.schema.commandLane(id);
    if (!(data instanceof Uint8Array && data.length <= most)) {
      throw new TypeError(`the data must be a Uint8Array of at most ${most} bytes`);
    }
    return lane;
  }

  #queue(lane: number, tagged: number, message: Uint8Array): void {
    const now = this.#now();
    const { messageRate } = this.#welcome;
    this.#allowance = Math.min(this.#allowance + ((now - this.#counted) / 1000) * messageRate, Most.Burst * messageRate);
    this.#counted = now;
    if (this.#allowance < 1) throw new Error(`too many messages: the server takes ${messageRate} in a second`);
    this.#link.queue(lane, tagged, message, now);
    this.#allowance--;
  }

  #ask(w: Writer, what: string, target: string, reply: Layout | undefined): Promise<unknown> {
    this.#queue(Lane.Ordered, 1, w.bytes());
    const serial = this.#serial;
    this.#serial = (serial + 1) & 0xffffff;
    const deadline = this.#now() + this.#welcome.requestTimeout;
    return new Promise((resolve, reject) => this.#pending.set(serial, { what, target, reply, deadline, resolve, reject }));
  }

  /** Reads a reply, after its `about`. */
  settle(r: Reader): void {
    const serial = r.bits(24);
    const pending = this.#pending.get(serial);
    if (!pending) return;
    if (r.bit()) pending.resolve(pending.reply && readValue(r, pending.reply));
    else pending.reject(new Refusal(pending.what, pending.target, r.text(512)));
    this.#pending.delete(serial);
  }

  expire(now: number): void {
    for (const [serial, { what, deadline, reject }] of this.#pending) {
      if (deadline > now) return;
      this.#pending.delete(serial);
      reject(new Error(`the server did not reply to ${what} in time`));
    }
  }

  abandon(why: Error): void {
    for (const { reject } of this.#pending.values()) reject(why);
    this.#pending.clear();
  }
}
