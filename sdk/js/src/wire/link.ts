/** Numbers packets, acknowledges them, and gives each of its own one final verdict. */

import { at, check, join, Malformed, mod, Reader, signed, Writer } from "./bits.js";
import { Bulk, type Chunk, type Deliver, Farewell, Large, Receiver, Reliable, readChunk, Sender, writeChunk } from "./lanes.js";

/** The most bytes in a packet that is sent. Every transport carries so many. */
export const packetSize = 1024;
const mostGaps = 64;
const mostHeld = 128;
/** The longest that an early packet waits for those before it, in milliseconds. */
const mostPatience = 50;

/** A run of the peer's packets that will never be processed. */
interface Gap {
  first: number;
  last: number;
  /** The first own packet that reports it. */
  reportedIn: number;
  /** When the packet after it arrived. */
  noticed: number;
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

interface Outgoing {
  time: number;
  chunks: Chunk[];
  verdict: Verdict | undefined;
}

export type Verdict = (delivered: boolean) => void;

/** Writes a payload of at most `room` bits, and may return what is to hear of its fate. */
export type Payload = (w: Writer, room: number) => Verdict | undefined;

export class Link {
  /** The smoothed round trip and its mean deviation, in milliseconds. */
  rtt = 0;
  jitter = 0;
  loss = 0;
  /** Whether a packet has been processed since the last was sent. */
  owesAck = false;
  /** Goes into every packet once it is set. */
  farewell: Uint8Array | undefined;
  farewellDelivered = false;

  private sent = 0;
  private readonly unsettled: Outgoing[] = [];
  private readonly senders = Array.from({ length: Bulk + 1 }, (_, lane) => new Sender(lane));
  private readonly payload = new Writer();
  private readonly header = new Writer();

  private last = 0;
  private lastArrived = 0;
  private gaps: Gap[] = [];
  /** The latest own packet that a processed one has reported lost. */
  private latestLoss = 0;
  private readonly early: Incoming[] = [];
  /** How long early packets wait. It is learnt from reordering, so plain loss delays nothing. */
  private patience = 0;
  private readonly receivers: Receiver[];

  constructor(
    deliver: Deliver,
    private readonly readPayload: (r: Reader, arrived: number) => void,
  ) {
    this.receivers = Array.from({ length: Farewell + 1 }, () => new Receiver(deliver));
  }

  /** Whether chunks wait for a packet. */
  get hasChunks(): boolean {
    return this.senders.some((sender) => sender.ready);
  }

  /** Whether every message has been sent, and every reliable one delivered. */
  get drained(): boolean {
    return this.senders.every((sender) => !sender.unsettled);
  }

  get inFlight(): number {
    return this.unsettled.length;
  }

  /** When the oldest packet that has no verdict was sent. */
  get oldestUnsettled(): number {
    return this.unsettled[0]?.time ?? Infinity;
  }

  queue(lane: number, tagged: number, message: Uint8Array, now: number): void {
    at(this.senders, lane === Reliable && message.length > 256 ? Large : lane).push(tagged, message, now);
  }

  /** Takes a packet, and reports whether it was news. It throws Malformed for one that cannot be recovered from. */
  receive(bytes: Uint8Array, now: number): boolean {
    let packet: Incoming;
    try {
      packet = this.parse(bytes, now);
    } catch (error) {
      if (error instanceof Malformed) return false;
      throw error;
    }
    const { number } = packet;
    if (number <= this.last) {
      const gap = this.gaps.find((gap) => gap.first <= number && number <= gap.last);
      if (gap) this.learnPatience(now - gap.noticed);
      return false;
    }
    let place = this.early.length;
    while (place > 0 && at(this.early, place - 1).number >= number) place--;
    const overtaker = this.early[place];
    if (overtaker?.number === number) return false;
    if (overtaker) this.learnPatience(now - overtaker.arrived);
    this.early.splice(place, 0, packet);
    this.patience *= 0.998;
    this.release(now);
    return true;
  }

  private learnPatience(lateness: number): void {
    this.patience = Math.min(Math.max(this.patience, lateness * 1.25 + 1), mostPatience);
  }

  /** Processes the packets that are next in order, or have waited long enough. */
  release(now: number): void {
    for (let packet = this.early[0]; packet; packet = this.early[0]) {
      const waits = this.patience >= 1 && now - packet.arrived < this.patience && this.early.length < mostHeld;
      if (packet.number > this.last + 1 && waits) return;
      this.early.shift();
      this.process(packet);
    }
  }

  private parse(bytes: Uint8Array, arrived: number): Incoming {
    const r = new Reader(bytes);
    const number = this.last + signed(r.bits(16) - this.last, 16);
    const newest = this.sent - mod(this.sent - r.bits(16), 65536);
    const held = r.bits(8);
    const gaps: number[] = [];
    let cursor = newest;
    while (r.bit()) {
      const last = cursor - r.count() - 1;
      cursor = last - r.count() - 1;
      check(gaps.push(cursor + 1, last) <= 2 * mostGaps, "too many gaps");
    }
    check(cursor >= 0, "an acknowledgement of what was not sent");
    const chunks: Chunk[] = [];
    let lanesSeen = 0;
    let bodies = bytes.length;
    while (r.bit()) {
      const chunk = readChunk(r, bytes);
      check(chunk.form !== 3 || lanesSeen & (1 << chunk.lane), "a chunk follows none");
      lanesSeen |= 1 << chunk.lane;
      bodies -= chunk.size;
      chunks.push(chunk);
    }
    r.end = bodies * 8;
    check(r.position <= r.end, "chunks overlap the header");
    for (const chunk of chunks) {
      chunk.body = bytes.slice(bodies, bodies + chunk.size);
      bodies += chunk.size;
    }
    return { number, newest, held, gaps, chunks, payload: r, arrived };
  }

  private process(packet: Incoming): void {
    this.acknowledge(packet);
    const latestLoss = packet.gaps[1] ?? 0;
    if (packet.number > this.last + 1) {
      // The last place is kept for news of a loss, or two sides with full lists would wait for each other for ever.
      if (this.gaps.length >= (latestLoss > this.latestLoss ? mostGaps : mostGaps - 1)) return;
      this.gaps.unshift({ first: this.last + 1, last: packet.number - 1, reportedIn: this.sent + 1, noticed: packet.arrived });
    }
    this.latestLoss = Math.max(this.latestLoss, latestLoss);
    this.last = packet.number;
    this.lastArrived = packet.arrived;
    this.owesAck = true;
    for (const chunk of packet.chunks) at(this.receivers, chunk.lane).take(chunk);
    this.readPayload(packet.payload, packet.arrived);
  }

  private acknowledge({ newest, held, gaps, arrived }: Incoming): void {
    let gap = gaps.length - 2;
    for (let number = this.sent - this.unsettled.length + 1; number <= newest; number++) {
      const { time, chunks, verdict } = this.unsettled.shift() as Outgoing;
      while (gap >= 0 && at(gaps, gap + 1) < number) gap -= 2;
      const delivered = gap < 0 || number < at(gaps, gap);
      this.loss += ((delivered ? 0 : 1) - this.loss) / 100;
      for (const chunk of chunks) {
        if (chunk.lane === Farewell) this.farewellDelivered ||= delivered;
        else at(this.senders, chunk.lane).settle(chunk, delivered);
      }
      verdict?.(delivered);
      if (number === newest && held < 255) this.measure(Math.max(arrived - time - held / 2, 0.01));
    }
    while ((this.gaps.at(-1)?.reportedIn ?? Infinity) <= newest) this.gaps.pop();
  }

  private measure(rtt: number): void {
    this.rtt ||= rtt;
    this.jitter += (Math.abs(rtt - this.rtt) - this.jitter) / 8;
    this.rtt += (rtt - this.rtt) / 8;
  }

  /** Makes the next packet. With `lean` it carries no messages. */
  packet(now: number, writePayload: Payload, lean = false): Uint8Array {
    const { header, payload, farewell } = this;
    header.position = payload.position = 0;
    const held = this.last ? Math.min(Math.round((now - this.lastArrived) * 2), 255) : 255;
    header
      .bits(++this.sent, 16)
      .bits(this.last, 16)
      .bits(held, 8);
    let cursor = this.last;
    for (const { first, last } of this.gaps) {
      header
        .bit(1)
        .count(cursor - last - 1)
        .count(last - first);
      cursor = first - 1;
    }
    header.bit(0);

    const chunks: Chunk[] = [];
    let room = packetSize * 8 - header.position - 8;
    if (farewell) {
      chunks.push({
        lane: Farewell,
        tagged: 0,
        form: 0,
        number: 0,
        more: false,
        size: farewell.length,
        body: farewell,
        queued: now,
      });
      room -= farewell.length * 8 + 16;
    }
    const verdict = writePayload(payload, room);
    room -= payload.position;
    // The lanes take turns at going first, so that none starves another.
    for (let turn = 0; turn < this.senders.length && !lean && !farewell; turn++) {
      room = at(this.senders, (this.sent + turn) % this.senders.length).fill(chunks, room, now);
    }
    for (const chunk of chunks) writeChunk(header, chunk);
    header.bit(0).append(payload.bytes(), payload.position);

    this.unsettled.push({ time: now, chunks, verdict });
    this.owesAck = false;
    return chunks.length ? join([header.bytes(), ...chunks.map((chunk) => chunk.body)]) : header.bytes();
  }
}
