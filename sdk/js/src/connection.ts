/** One connection, from its first packet to its farewell: joining, pacing, time-outs and closing. */

import { Disconnect } from "./api.js";
import { Inbox } from "./inbox.js";
import type { Socket } from "./net/socket.js";
import { Session, type Setup } from "./session.js";
import { at, check, fromText, join, Malformed, Reader, toText, type Writer } from "./wire/bits.js";
import { Bulk, Control, Farewell } from "./wire/lanes.js";
import { Link, type Verdict } from "./wire/link.js";
import { readWelcome } from "./wire/welcome.js";

export enum Code {
  Left = 1,
  TimedOut = 3,
  Full = 6,
  Refused = 7,
  Incompatible = 8,
  Overwhelmed = 9,
  ProtocolError = 11,
}

enum ControlType {
  Welcome = 1,
  Ready,
  Constant,
}

/** In milliseconds. With `upkeep` every 25, a packet goes at least every 100. */
const keepAlive = 70;
const firstTimeout = 10_000;
const closingWait = 1000;
/** Packets in a millisecond and at once: well within the server's limit, and under what a WebSocket may have waiting. */
const packetRate = 0.5;
const packetBurst = 12;
/** Beyond so many packets without a verdict, messages wait. */
const mostInFlight = 512;

export class Connection {
  session: Session | undefined;
  /** Why it has ended. It may still be saying farewell. */
  ended: Disconnect | undefined;
  bytesIn = 0;
  bytesOut = 0;
  /** Hears of each packet, and of the end. */
  onNews: () => void = () => {};
  /** Settles when the socket has closed. */
  readonly finished: Promise<void>;
  readonly link: Link;
  readonly inbox = new Inbox();

  private finish: (() => void) | undefined;
  private lastHeard: number;
  private lastControl: number;
  private lastSent = -Infinity;
  private allowance = packetBurst;
  /** When the present stage of closing is given up. */
  private closingDeadline = 0;
  private theirFarewell: Disconnect | undefined;

  constructor(
    readonly socket: Socket,
    private readonly setup: Setup,
  ) {
    this.lastHeard = this.lastControl = setup.now();
    this.finished = new Promise((resolve) => {
      this.finish = resolve;
    });
    this.link = new Link(
      (lane, tagged, message) => this.deliver(lane, tagged, message),
      (r, arrived) => {
        if (!this.ended && r.bit()) this.joinedSession().readState(r, arrived);
      },
    );
    socket.listen(
      (packet) => this.receive(packet),
      () => {
        this.drop(new Disconnect(Code.TimedOut, "the connection dropped"));
        this.onNews();
      },
    );
  }

  get timeout(): number {
    return this.session?.welcome.timeout ?? firstTimeout;
  }

  /** Ends the connection, and starts to say so. */
  close(why: Disconnect): void {
    if (this.ended) return;
    const now = this.setup.now();
    this.ended = why;
    this.closingDeadline = why.code === Code.Left ? now + closingWait : now;
    this.upkeep(now);
  }

  /** Closes the socket at once. */
  drop(why: Disconnect): void {
    this.ended ??= why;
    const { finish } = this;
    this.finish = undefined;
    if (finish) this.socket.close(this.ended.code === Code.Left);
    finish?.();
  }

  /** Runs something that reads what the server sent, and ends the connection if that is malformed. */
  guard(read: () => void): void {
    try {
      read();
    } catch (error) {
      if (!(error instanceof Malformed || error instanceof RangeError)) throw error;
      this.close(new Disconnect(Code.ProtocolError, error.message));
    }
  }

  private receive(packet: Uint8Array): void {
    if (!this.finish) return;
    const now = this.setup.now();
    this.bytesIn += packet.length;
    this.guard(() => {
      if (this.link.receive(packet, now)) this.lastHeard = now;
    });
    this.upkeep(now);
    this.onNews();
  }

  private joinedSession(): Session {
    check(this.session, "the server did not begin with a welcome");
    return this.session;
  }

  private deliver(lane: number, tagged: number, message: Uint8Array): void {
    if (lane === Farewell) {
      check(message.length, "a farewell has no reason");
      this.theirFarewell = new Disconnect(at(message, 0), toText(message.subarray(1)));
    } else if (this.ended) return;
    else if (lane === Control) this.control(new Reader(message));
    else if (lane === Bulk) this.joinedSession().ghosts.readBulk(new Reader(message));
    else if (!this.inbox.push(lane, tagged, message)) this.end(Code.Overwhelmed, "too many messages are waiting");
  }

  /** Ends the connection from within a packet, where nothing may be sent yet. */
  private end(code: Code, detail: string): void {
    this.ended ??= new Disconnect(code, detail);
  }

  private control(r: Reader): void {
    const now = this.setup.now();
    const type = r.bits(8);
    this.lastControl = now;
    if (this.session) {
      check(type === ControlType.Constant, "a control message is of an unknown type");
      this.session.readConstant(r);
      return;
    }
    check(type === ControlType.Welcome, "the server did not begin with a welcome");
    try {
      const welcome = readWelcome(r);
      const { game = welcome.schema.game } = this.setup;
      check(game === welcome.schema.game, `the server runs ${welcome.schema.game}, not ${game}`);
      this.session = new Session(welcome, this.link, this.inbox, this.setup);
      this.link.queue(Control, 0, Uint8Array.of(ControlType.Ready), now);
    } catch (error) {
      if (!(error instanceof Malformed)) throw error;
      this.end(Code.Incompatible, error.message);
    }
  }

  /** Takes in what has been held back, checks the time-outs and sends what is due. */
  upkeep(now: number): void {
    if (!this.finish) return;
    const { link, timeout } = this;
    this.guard(() => link.release(now));
    if (this.theirFarewell) this.lastWord(this.theirFarewell, now);
    else if (this.ended) this.goOnClosing(this.ended, now);
    else if (now - this.lastHeard > timeout || now - link.oldestUnsettled > timeout + 1000 || link.inFlight >= 16384) {
      this.lastWord(new Disconnect(Code.TimedOut, "the server is silent"), now);
    } else if (!this.session?.joined && now - this.lastControl > 3 * timeout) {
      this.lastWord(new Disconnect(Code.TimedOut, "the server sent no state"), now);
    } else {
      // While it joins, the server waits for acknowledgements.
      const eager = (link.owesAck && !this.session?.joined) || link.hasChunks;
      if (eager || now - this.lastSent >= keepAlive) this.flush(now, true);
    }
  }

  /** Sends what a poll has made, or else an acknowledgement about once a tick. */
  afterPoll(now: number): void {
    const { session, link } = this;
    if (this.ended || !session) return;
    this.flush(now, link.owesAck && now - this.lastSent >= 900 / session.welcome.tickRate);
  }

  private flush(now: number, evenEmpty: boolean): void {
    const { link, session } = this;
    let due = evenEmpty;
    for (let packets = 0; packets < packetBurst; packets++) {
      const congested = link.inFlight >= mostInFlight;
      if (congested) due = now - this.lastSent >= keepAlive;
      else due ||= link.hasChunks || !!session?.hasNews;
      const allowance = Math.min(this.allowance + (now - this.lastSent) * packetRate, packetBurst);
      if (!due || allowance < 1) return;
      this.allowance = allowance - 1;
      this.send(now, congested);
      due = false;
    }
  }

  private send(now: number, lean: boolean): void {
    const payload = (w: Writer, room: number): Verdict | undefined => {
      if (this.session && !this.link.farewell) return this.session.writePayload(w, room, now);
      w.bits(0, 2);
      return undefined;
    };
    const packet = this.link.packet(now, payload, lean);
    this.lastSent = now;
    this.bytesOut += packet.length;
    this.socket.send(packet);
  }

  private setFarewell({ code, detail }: Disconnect): void {
    this.link.farewell = join([Uint8Array.of(code), fromText(detail, 255)]);
  }

  /** Sends one farewell, which is all that a time-out or an answer takes. */
  private lastWord(why: Disconnect, now: number): void {
    this.setFarewell(this.ended ?? why);
    this.send(now, true);
    this.drop(why);
  }

  private goOnClosing(why: Disconnect, now: number): void {
    const { link } = this;
    if (link.farewell) {
      if (link.farewellDelivered || now >= this.closingDeadline) this.drop(why);
      else if (now - this.lastSent >= 20) this.send(now, true);
    } else if (now < this.closingDeadline && !(link.drained && this.session?.writes.drained !== false)) {
      this.flush(now, now - this.lastSent >= 20);
    } else {
      this.setFarewell(why);
      this.closingDeadline = now + closingWait;
      this.send(now, true);
    }
  }
}
