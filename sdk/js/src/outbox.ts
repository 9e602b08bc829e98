/** Encodes the game's messages, keeps them within the server's limits, and matches replies to requests. */

import { Refusal } from "./api.js";
import { at, fromText, join, type Reader, Writer } from "./wire/bits.js";
import { readValue } from "./wire/decode.js";
import { encode, writeLeaves, writeValue } from "./wire/encode.js";
import { Ordered } from "./wire/lanes.js";
import { changedLeaves, copyRow, type Layout, pathOf } from "./wire/layout.js";
import type { Link } from "./wire/link.js";
import { Flag, visible } from "./wire/type.js";
import type { Welcome } from "./wire/welcome.js";
import type { Cell } from "./world/entity.js";

const mostCommand = 256 << 10;
const mostRelay = 16 << 10;
/** How many seconds' worth of messages may go at once. */
const burst = 4;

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
  private serial = 0;
  private readonly pending = new Map<number, Pending>();
  private allowance = Infinity;
  private counted = 0;

  constructor(
    private readonly link: Link,
    private readonly welcome: Welcome,
    private readonly now: () => number,
  ) {}

  /** `view` is the time that is on the screen. */
  event(name: string, value: unknown, target: string, view: number): void {
    const { events, eventLanes } = this.welcome.schema;
    const layout = events.named(name);
    const w = new Writer()
      .count(Type.Event)
      .count(layout.index)
      .target(target)
      .bits(Math.round(view * 64), 22);
    this.queue(at(eventLanes, layout.index), 1, writeValue(w, layout, value).bytes());
  }

  request(name: string, value: unknown, target: string, view: number): Promise<unknown> {
    const { requests, replies } = this.welcome.schema;
    const layout = requests.named(name);
    const w = new Writer()
      .count(Type.Request)
      .count(layout.index)
      .target(target)
      .bits(Math.round(view * 64), 22);
    return this.ask(writeValue(w.bits(this.serial, 24), layout, value), name, target, replies.numbered(layout.index));
  }

  propose(cell: Cell, changes: object): Promise<unknown> {
    const { layout, entity } = cell;
    const before = encode(layout, cell.value);
    const after = encode(layout, { ...cell.value, ...changes }, copyRow(before, layout.row()));
    const changed = new Set(changedLeaves(layout, before, after));
    const w = new Writer().count(Type.Proposal).count(layout.index).target(entity.id).bits(this.serial, 24);
    for (const leaf of layout.ordered) {
      w.bit(changed.has(leaf));
      if (!changed.has(leaf)) continue;
      if (leaf.flags & (Flag.Once | Flag.FromOwner) || !visible(leaf.flags, entity.audience)) {
        throw new Error(`${pathOf(layout, leaf)} cannot be proposed: it is hidden, or tagged once or from=owner`);
      }
      writeLeaves(w, layout, [leaf], after);
    }
    return this.ask(w, layout.name, entity.id, undefined);
  }

  command(id: number, data: Uint8Array): void {
    this.queue(this.laneOf(id, data, mostCommand), 0, join([Uint8Array.of(id), data]));
  }

  relay(id: number, to: string, data: Uint8Array): void {
    const lane = this.laneOf(id, data, mostRelay);
    const recipient = fromText(to);
    if (recipient.length > 128) throw new RangeError("a player's name has at most 128 bytes");
    this.queue(lane, 1, join([new Writer().count(Type.Relay).count(id).bit(0).blob(recipient).bytes(), data]));
  }

  private laneOf(id: number, data: Uint8Array, most: number): number {
    const lane = (Number.isInteger(id) ? this.welcome.schema.commandLanes[id] : undefined) ?? -1;
    if (lane < 0) throw new Error(`the game has no command ${id}`);
    if (!(data instanceof Uint8Array)) throw new TypeError("a command's data must be a Uint8Array");
    if (data.length > most) throw new RangeError(`this command may have at most ${most} bytes, not ${data.length}`);
    return lane;
  }

  private queue(lane: number, tagged: number, message: Uint8Array): void {
    const now = this.now();
    const { messageRate } = this.welcome;
    this.allowance = Math.min(this.allowance + ((now - this.counted) / 1000) * messageRate, burst * messageRate);
    this.counted = now;
    if (this.allowance < 1) throw new Error(`too many messages: the server takes ${messageRate} in a second`);
    this.link.queue(lane, tagged, message, now);
    this.allowance--;
  }

  private ask(w: Writer, what: string, target: string, reply: Layout | undefined): Promise<unknown> {
    this.queue(Ordered, 1, w.bytes());
    const { serial } = this;
    this.serial = (serial + 1) & 0xffffff;
    const deadline = this.now() + this.welcome.requestTimeout;
    return new Promise((resolve, reject) => this.pending.set(serial, { what, target, reply, deadline, resolve, reject }));
  }

  /** Reads a reply, after its `about`. */
  settle(r: Reader): void {
    const serial = r.bits(24);
    const pending = this.pending.get(serial);
    if (!pending) return;
    if (r.bit()) pending.resolve(pending.reply && readValue(r, pending.reply));
    else pending.reject(new Refusal(pending.what, pending.target, r.text(512)));
    this.pending.delete(serial);
  }

  expire(now: number): void {
    for (const [serial, { what, deadline, reject }] of this.pending) {
      if (deadline > now) return;
      this.pending.delete(serial);
      reject(new Error(`the server did not reply to ${what} in time`));
    }
  }

  abandon(why: Error): void {
    for (const { reject } of this.pending.values()) reject(why);
    this.pending.clear();
  }
}
