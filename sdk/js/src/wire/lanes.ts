/** Splits messages into chunks and joins them again, with each lane's guarantee. */

import { at, check, join, mod, type Reader, type Writer } from "./bits.js";

export const Sequenced = 1;
export const Reliable = 2;
export const Ordered = 3;
export const Large = 4;
export const Control = 5;
export const Bulk = 6;
export const Farewell = 7;

const chunkSize = 256;
/** The size that stands for a full chunk with more to follow. */
const moreFollows = 271;
const window = 1024;
const mostMessage = 4 << 20;
const mostWaiting = 32768;
/** How long an unreliable message may wait to be sent, in milliseconds. */
const shelfLife = 500;
/** The longest header of a chunk, with the bit that announces it. */
const mostHeaderBits = 32;

export interface Chunk {
  lane: number;
  tagged: number;
  /** On lanes 0 and 1: 0 for a whole message, 1 for the first of several chunks, and 2 for a later one. On 3 to 6, the numbering. */
  form: number;
  number: number;
  more: boolean;
  size: number;
  body: Uint8Array;
  /** When it was queued for sending. */
  queued: number;
}

export type Deliver = (lane: number, tagged: number, message: Uint8Array) => void;

const numbered = (lane: number): boolean => lane >= Ordered && lane <= Bulk;
const numberBits = [0, 4, 10, 0];

/** Reads a chunk's header. The body is the whole packet until the caller knows where it lies. */
export function readChunk(r: Reader, body: Uint8Array): Chunk {
  const lane = r.bits(3);
  const tagged = lane <= Large ? r.bit() : 0;
  let form = 0;
  let number = 0;
  if (lane <= Sequenced && r.bit()) {
    number = r.bits(16);
    form = 2 - r.bit();
  } else if (numbered(lane)) {
    form = r.bits(2);
    number = r.bits(at(numberBits, form));
  }
  const size = r.bit() ? 16 + r.bits(8) : r.bits(4);
  const more = size === moreFollows;
  check(more ? form || numbered(lane) : size <= chunkSize, "a chunk has a bad size");
  return { lane, tagged, form, number, more, size: Math.min(size, chunkSize), body, queued: 0 };
}

export function writeChunk(w: Writer, { lane, tagged, form, number, more, size }: Chunk): void {
  w.bit(1).bits(lane, 3);
  if (lane <= Large) w.bit(tagged);
  if (lane <= Sequenced) {
    w.bit(form);
    if (form) w.bits(number, 16).bit(form === 1);
  } else if (numbered(lane)) {
    w.bits(form, 2).bits(number, at(numberBits, form));
  }
  if (size < 16) w.bit(0).bits(size, 4);
  else w.bit(1).bits((more ? moreFollows : size) - 16, 8);
}

/** One lane's receiving end. */
export class Receiver {
  /** The lowest number that is lacking, or on lanes 0 and 1 the one that continues the message. */
  private next = 0;
  private previous = -1;
  private readonly early = new Map<number, Chunk>();
  private pieces: Uint8Array[] = [];

  constructor(private readonly deliver: Deliver) {}

  take(chunk: Chunk): void {
    if (numbered(chunk.lane)) this.takeInOrder(chunk);
    else if (!chunk.form) this.deliver(chunk.lane, chunk.tagged, chunk.body);
    else {
      const follows = chunk.form === 2 && chunk.number === this.next && this.pieces.length > 0;
      if (!follows) this.pieces = [];
      this.next = (chunk.number + 1) & 0xffff;
      if (follows || chunk.form === 1) this.add(chunk);
    }
  }

  private takeInOrder(chunk: Chunk): void {
    const number =
      chunk.form === 3 ? this.previous + 1 : this.next + mod(chunk.number - this.next, 1 << at(numberBits, chunk.form));
    check(number >= this.next && number < this.next + window && !this.early.has(number), "a chunk has a bad number");
    this.previous = number;
    this.early.set(number, chunk);
    for (let ready = this.early.get(this.next); ready; ready = this.early.get(this.next)) {
      this.early.delete(this.next++);
      this.add(ready);
    }
  }

  private add({ lane, tagged, more, body }: Chunk): void {
    check(this.pieces.length * chunkSize + body.length <= mostMessage, "a message is too large");
    this.pieces.push(body);
    if (more) return;
    const pieces = this.pieces;
    this.pieces = [];
    this.deliver(lane, tagged, pieces.length > 1 ? join(pieces) : body);
  }
}

/** One lane's sending end. */
export class Sender {
  /** What is to be sent, in order. */
  private readonly queue: Chunk[] = [];
  private next = 0;
  /** The lowest number that is not known to be delivered, and those above it that are. */
  private lowest = 0;
  private readonly delivered = new Set<number>();
  private bytes = 0;
  /** The chunks that are queued or, on a reliable lane, await their verdict. */
  unsettled = 0;

  constructor(private readonly lane: number) {}

  push(tagged: number, message: Uint8Array, now: number): void {
    if (this.bytes + message.length > mostMessage || this.unsettled >= mostWaiting) {
      throw new Error("too many messages are waiting to be sent");
    }
    const split = message.length > chunkSize;
    for (let from = 0; from === 0 || from < message.length; from += chunkSize) {
      const body = message.subarray(from, from + chunkSize);
      const more = from + chunkSize < message.length;
      const number = split || numbered(this.lane) ? this.next++ : 0;
      this.queue.push({
        lane: this.lane,
        tagged,
        form: split ? (from ? 2 : 1) : 0,
        number,
        more,
        size: body.length,
        body,
        queued: now,
      });
      this.unsettled++;
    }
    this.bytes += message.length;
  }

  get ready(): boolean {
    const first = this.queue[0];
    return !!first && (!numbered(this.lane) || first.number - this.lowest < window);
  }

  /** Moves chunks into a packet while they fit in `room` bits, and returns the room that is left. */
  fill(packet: Chunk[], room: number, now: number): number {
    let previous = NaN;
    while (this.ready) {
      const chunk = at(this.queue, 0);
      const bits = mostHeaderBits + chunk.size * 8;
      if (bits > room) break;
      this.queue.shift();
      if (this.lane <= Sequenced) {
        this.forget(chunk);
        if (now - chunk.queued > shelfLife) continue;
      } else if (numbered(this.lane)) {
        const ahead = chunk.number - this.lowest;
        chunk.form = chunk.number === previous + 1 ? 3 : ahead === 0 ? 0 : ahead < 16 ? 1 : 2;
        previous = chunk.number;
      }
      packet.push(chunk);
      room -= bits;
    }
    return room;
  }

  settle(chunk: Chunk, delivered: boolean): void {
    if (this.lane <= Sequenced) return;
    if (!delivered) {
      const later = this.queue.findIndex((other) => other.number >= chunk.number);
      this.queue.splice(later < 0 ? this.queue.length : later, 0, chunk);
      return;
    }
    this.forget(chunk);
    if (!numbered(this.lane)) return;
    this.delivered.add(chunk.number);
    while (this.delivered.delete(this.lowest)) this.lowest++;
  }

  private forget(chunk: Chunk): void {
    this.unsettled--;
    this.bytes -= chunk.size;
  }
}
