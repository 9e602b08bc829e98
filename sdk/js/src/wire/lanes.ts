/** Splits messages into chunks and joins them again, with each lane's guarantee. */

import { check, join, mod, type Reader, type Writer } from "./bits.js";

export enum Lane {
  Sequenced = 1,
  Reliable = 2,
  Ordered = 3,
  Large = 4,
  Control = 5,
  Bulk = 6,
  Farewell = 7,
}

enum Size {
  Full = 256,
  /** The size that stands for a full chunk with more to follow. */
  More = 271,
}

enum Most {
  Ahead = 1024,
  Bytes = 4 << 20,
  Chunks = 32768,
  /** How long an unreliable message may wait to be sent, in milliseconds. */
  Wait = 500,
  /** The longest header of a chunk, with the bit that announces it. */
  HeaderBits = 32,
}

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

const numbered = (lane: number): boolean => lane >= Lane.Ordered && lane <= Lane.Bulk;
const numberBits = [0, 4, 10, 0];

/** Reads a chunk's header. The body is the whole packet until the caller knows where it lies. */
export function readChunk(r: Reader, body: Uint8Array): Chunk {
  const lane = r.bits(3);
  const tagged = lane <= Lane.Large ? r.bit() : 0;
  let form = 0;
  let number = 0;
  if (lane <= Lane.Sequenced && r.bit()) {
    number = r.bits(16);
    form = 2 - r.bit();
  } else if (numbered(lane)) {
    form = r.bits(2);
    number = r.bits(numberBits[form]!);
  }
  const size = r.bit() ? 16 + r.bits(8) : r.bits(4);
  const more = size === Size.More;
  check(more ? form || numbered(lane) : size <= Size.Full, "bad chunk");
  return { lane, tagged, form, number, more, size: Math.min(size, Size.Full), body, queued: 0 };
}

export function writeChunk(w: Writer, { lane, tagged, form, number, more, size }: Chunk): void {
  w.bit(1).bits(lane, 3);
  if (lane <= Lane.Large) w.bit(tagged);
  if (lane <= Lane.Sequenced) {
    w.bit(form);
    if (form) w.bits(number, 16).bit(form === 1);
  } else if (numbered(lane)) {
    w.bits(form, 2).bits(number, numberBits[form]!);
  }
  if (size < 16) w.bit(0).bits(size, 4);
  else w.bit(1).bits((more ? Size.More : size) - 16, 8);
}

/** One lane's receiving end. */
export class Receiver {
  /** The lowest number that is lacking, or on lanes 0 and 1 the one that continues the message. */
  #next = 0;
  #previous = -1;
  readonly #early = new Map<number, Chunk>();
  #pieces: Uint8Array[] = [];
  readonly #deliver: Deliver;

  constructor(deliver: Deliver) {
    this.#deliver = deliver;
  }

  take(chunk: Chunk): void {
    if (numbered(chunk.lane)) this.#takeInOrder(chunk);
    else if (!chunk.form) this.#deliver(chunk.lane, chunk.tagged, chunk.body);
    else {
      const follows = chunk.form === 2 && chunk.number === this.#next && this.#pieces.length > 0;
      if (!follows) this.#pieces = [];
      this.#next = (chunk.number + 1) & 0xffff;
      if (follows || chunk.form === 1) this.#add(chunk);
    }
  }

  #takeInOrder(chunk: Chunk): void {
    const number =
      chunk.form === 3 ? this.#previous + 1 : this.#next + mod(chunk.number - this.#next, 1 << numberBits[chunk.form]!);
    check(number >= this.#next && number < this.#next + Most.Ahead && !this.#early.has(number), "bad chunk");
    this.#previous = number;
    this.#early.set(number, chunk);
    for (let ready = this.#early.get(this.#next); ready; ready = this.#early.get(this.#next)) {
      this.#early.delete(this.#next++);
      this.#add(ready);
    }
  }

  #add({ lane, tagged, more, body }: Chunk): void {
    check(this.#pieces.length * Size.Full + body.length <= Most.Bytes, "a message is too large");
    this.#pieces.push(body);
    if (more) return;
    const pieces = this.#pieces;
    this.#pieces = [];
    this.#deliver(lane, tagged, pieces.length > 1 ? join(pieces) : body);
  }
}

/** One lane's sending end. */
export class Sender {
  /** What is to be sent, in order. */
  readonly #queue: Chunk[] = [];
  #next = 0;
  /** The lowest number that is not known to be delivered, and those above it that are. */
  #lowest = 0;
  readonly #delivered = new Set<number>();
  #bytes = 0;
  /** The chunks that are queued or, on a reliable lane, await their verdict. */
  unsettled = 0;
  readonly #lane: number;

  constructor(lane: number) {
    this.#lane = lane;
  }

  push(tagged: number, message: Uint8Array, now: number): void {
    if (this.#bytes + message.length > Most.Bytes || this.unsettled >= Most.Chunks) {
      throw new Error("too many messages are waiting to be sent");
    }
    const split = message.length > Size.Full;
    for (let from = 0; from === 0 || from < message.length; from += Size.Full) {
      const body = message.subarray(from, from + Size.Full);
      const more = from + Size.Full < message.length;
      const number = split || numbered(this.#lane) ? this.#next++ : 0;
      this.#queue.push({
        lane: this.#lane,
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
    this.#bytes += message.length;
  }

  get ready(): boolean {
    const first = this.#queue[0];
    return !!first && (!numbered(this.#lane) || first.number - this.#lowest < Most.Ahead);
  }

  /** Moves chunks into a packet while they fit in `room` bits, and returns the room that is left. */
  fill(packet: Chunk[], room: number, now: number): number {
    while (this.ready) {
      const chunk = this.#queue[0]!;
      const bits = Most.HeaderBits + chunk.size * 8;
      if (bits > room) break;
      this.#queue.shift();
      if (this.#lane <= Lane.Sequenced) {
        this.#forget(chunk);
        if (now - chunk.queued > Most.Wait) continue;
      } else if (numbered(this.#lane)) {
        chunk.form = chunk.number === this.#lowest ? 0 : 2;
      }
      packet.push(chunk);
      room -= bits;
    }
    return room;
  }

  settle(chunk: Chunk, delivered: boolean): void {
    if (this.#lane <= Lane.Sequenced || this.#lane === Lane.Farewell) return;
    if (!delivered) {
      this.#queue.unshift(chunk);
      return;
    }
    this.#forget(chunk);
    if (!numbered(this.#lane)) return;
    this.#delivered.add(chunk.number);
    while (this.#delivered.delete(this.#lowest)) this.#lowest++;
  }

  #forget(chunk: Chunk): void {
    this.unsettled--;
    this.#bytes -= chunk.size;
  }
}
