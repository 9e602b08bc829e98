/** Numbers packets, acknowledges them, and gives each of its own one final verdict. */

import { check, join, mod, Reader, signed, Writer } from "./bits.js";
import { type Chunk, type Deliver, Lane, Receiver, readChunk, Sender, writeChunk } from "./lanes.js";

export enum Packet {
  /** The most bytes in one that is sent. Every transport carries so many. */
  Size = 1024,
}

enum Most {
  Gaps = 64,
  Held = 128,
  /** The longest that an early packet waits for those before it, in milliseconds. */
  Patience = 50,
}

/** A run of the peer's packets that will never be processed. */
interface Gap {
  first: number;
  last: number;
  /** The first own packet that reports it. */
  reportedIn: number;
}

interface Incoming {
  number: number;
  newest: number;
  held: number;
  /** The first and last of each run of own packets that the peer has lost, newest first. */
  gaps: number[];
  chunks: Chunk[];
  payload: Reader;
  arrived: number;
}

export type Verdict = (delivered: boolean) => void;

/** Writes a payload of at most `room` bits, and adds what is to hear of the packet's fate. */
export type Payload = (w: Writer, room: number, verdicts: Verdict[]) => void;

export class Link {
  /** The smoothed round trip and its mean deviation, in milliseconds. */
  rtt = 0;
  jitter = 0;
  loss = 0;
  /** Whether a packet has been processed since the last was sent. */
  owesAck = false;
  /** A packet that is received by this time may have waited unseen for any length of time. */
  unsureUntil = 0;
  /** The packets that have no verdict yet, oldest first. */
  readonly unsettled: { time: number; verdicts: Verdict[] }[] = [];

  #sent = 0;
  readonly #senders = Array.from({ length: Lane.Farewell + 1 }, (_, lane) => new Sender(lane));

  #last = 0;
  #lastArrived = 0;
  #gaps: Gap[] = [];
  /** The latest own packet that a processed one has reported lost. */
  #latestLoss = 0;
  readonly #early: Incoming[] = [];
  readonly #receivers: Receiver[];
  readonly #readPayload: (r: Reader, arrived: number) => void;

  constructor(deliver: Deliver, readPayload: (r: Reader, arrived: number) => void) {
    this.#readPayload = readPayload;
    this.#receivers = this.#senders.map(() => new Receiver(deliver));
  }

  /** Whether chunks wait for a packet. */
  get hasChunks(): boolean {
    return this.#senders.some((sender) => sender.ready);
  }

  /** Whether every message has been sent, and every reliable one delivered. */
  get drained(): boolean {
    return this.#senders.every((sender) => !sender.unsettled);
  }

  queue(lane: number, tagged: number, message: Uint8Array, now: number): void {
    this.#senders[lane === Lane.Reliable && message.length > 256 ? Lane.Large : lane]!.push(tagged, message, now);
  }

  /** Takes a packet, and reports whether it was news.  One with a malformed header changes nothing. */
  receive(bytes: Uint8Array, now: number): boolean {
    let packet: Incoming;
    try {
      packet = this.#parse(bytes, now);
    } catch {
      return false;
    }
    const early = this.#early;
    if (packet.number <= this.#last || early.some((other) => other.number === packet.number)) return false;
    early.push(packet);
    early.sort((a, b) => a.number - b.number);
    this.release(now);
    return true;
  }

  /** Processes the packets that are next in order, or have waited long enough. */
  release(now: number): void {
    // Packets overtake each other only by as much as their delays vary, so on a steady path a loss holds nothing up.
    const patience = this.#early.length < Most.Held ? Math.min(4 * this.jitter, Most.Patience) : 0;
    for (let packet = this.#early[0]; packet; packet = this.#early[0]) {
      if (packet.number > this.#last + 1 && now - packet.arrived < patience) return;
      this.#early.shift();
      this.#process(packet);
    }
  }

  #parse(bytes: Uint8Array, arrived: number): Incoming {
    const r = new Reader(bytes);
    const number = this.#last + signed(r.bits(16) - this.#last, 16);
    const newest = this.#sent - mod(this.#sent - r.bits(16), 65536);
    const held = r.bits(8);
    const gaps: number[] = [];
    let cursor = newest;
    while (r.bit()) {
      const last = cursor - r.count() - 1;
      cursor = last - r.count() - 1;
      gaps.push(cursor + 1, last);
    }

    const chunks: Chunk[] = [];
    let lanesSeen = 0;
    let bodies = bytes.length;
    while (r.bit()) {
      const chunk = readChunk(r, bytes);
      check(chunk.form !== 3 || lanesSeen & (1 << chunk.lane), "bad chunk");
      lanesSeen |= 1 << chunk.lane;
      bodies -= chunk.size;
      chunks.push(chunk);
    }
    r.end = bodies * 8;
    check(r.position <= r.end && cursor >= 0 && gaps.length <= 2 * Most.Gaps, "bad header");
    for (const chunk of chunks) {
      chunk.body = bytes.slice(bodies, bodies + chunk.size);
      bodies += chunk.size;
    }
    return { number, newest, held, gaps, chunks, payload: r, arrived };
  }

  #process(packet: Incoming): void {
    this.#acknowledge(packet);
    const latestLoss = packet.gaps[1] ?? 0;
    if (packet.number > this.#last + 1) {
      // The last place is kept for news of a loss, or two sides with full lists would wait for each other for ever.
      if (this.#gaps.length >= (latestLoss > this.#latestLoss ? Most.Gaps : Most.Gaps - 1)) return;
      this.#gaps.unshift({ first: this.#last + 1, last: packet.number - 1, reportedIn: this.#sent + 1 });
    }
    this.#latestLoss = Math.max(this.#latestLoss, latestLoss);
    this.#last = packet.number;
    this.#lastArrived = packet.arrived;
    this.owesAck = true;
    for (const chunk of packet.chunks) this.#receivers[chunk.lane]!.take(chunk);
    this.#readPayload(packet.payload, packet.arrived);
  }

  #acknowledge({ newest, held, gaps, arrived }: Incoming): void {
    let gap = gaps.length - 2;
    for (let number = this.#sent - this.unsettled.length + 1; number <= newest; number++) {
      const { time, verdicts } = this.unsettled.shift()!;
      while (gap >= 0 && gaps[gap + 1]! < number) gap -= 2;
      const delivered = gap < 0 || number < gaps[gap]!;
      this.loss += ((delivered ? 0 : 1) - this.loss) / 100;
      for (const verdict of verdicts) verdict(delivered);
      if (number === newest && held < 255) this.#measure(Math.max(arrived - time - held / 2, 0.01));
    }
    while ((this.#gaps.at(-1)?.reportedIn ?? Infinity) <= newest) this.#gaps.pop();
  }

  #measure(rtt: number): void {
    if (!this.rtt) {
      this.rtt = rtt;
      this.jitter = rtt / 4;
    }
    this.jitter += (Math.abs(rtt - this.rtt) - this.jitter) / 8;
    this.rtt += (rtt - this.rtt) / 8;
  }

  /** Makes the next packet. With `lean` it carries no messages, but for a farewell. */
  packet(now: number, writePayload: Payload, lean: boolean): Uint8Array {
    const header = new Writer();
    const payload = new Writer();
    const held = this.#lastArrived > this.unsureUntil ? Math.min(Math.round((now - this.#lastArrived) * 2), 255) : 255;
    header
      .bits(++this.#sent, 16)
      .bits(this.#last, 16)
      .bits(held, 8);
    let cursor = this.#last;
    for (const { first, last } of this.#gaps) {
      header
        .bit(1)
        .count(cursor - last - 1)
        .count(last - first);
      cursor = first - 1;
    }
    header.bit(0);

    const chunks: Chunk[] = [];
    const verdicts: Verdict[] = [];
    let room = Packet.Size * 8 - header.position - 8;
    writePayload(payload, room, verdicts);
    room -= payload.position;
    // The lanes take turns at going first, so that none starves another.
    for (let turn = 0; turn <= Lane.Farewell; turn++) {
      const lane = (this.#sent + turn) & Lane.Farewell;
      if (!lean || lane === Lane.Farewell) room = this.#senders[lane]!.fill(chunks, room, now);
    }
    for (const chunk of chunks) {
      writeChunk(header, chunk);
      verdicts.push((delivered) => this.#senders[chunk.lane]!.settle(chunk, delivered));
    }
    this.unsettled.push({ time: now, verdicts });
    this.owesAck = false;
    return join([header.bit(0).add(payload).bytes(), ...chunks.map((chunk) => chunk.body)]);
  }
}
