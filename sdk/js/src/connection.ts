/** One connection, from its first packet to its farewell: joining, pacing, time-outs and closing. */

import { Disconnect } from "./api.js";
import { Code } from "./code.js";
import { Inbox } from "./inbox.js";
import type { Socket } from "./net/socket.js";
import { Session, type Setup } from "./session.js";
import { check, fromText, join, Malformed, Reader, toText } from "./wire/bits.js";
import { Lane } from "./wire/lanes.js";
import { Link } from "./wire/link.js";
import { readWelcome } from "./wire/welcome.js";

enum ControlType {
  Welcome = 1,
  Ready,
  Constant,
}

/** Times in milliseconds. */
enum Ms {
  /** With `upkeep` every 25, a packet goes at least every 100. */
  KeepAlive = 70,
  FirstTimeout = 10_000,
  ClosingWait = 1000,
  /** So long without upkeep means that the page was busy. Its backlog of packets is through after `Backlog` more. */
  Stall = 35,
  Backlog = 10,
}

enum Packets {
  /** Packets in a millisecond and at once: well within the server's limit, and under what a WebSocket may have waiting. */
  Rate = 0.5,
  Burst = 12,
  /** Beyond so many packets without a verdict, messages wait. */
  InFlight = 512,
}

export class Connection {
  session: Session | undefined;
  /** Why it has ended. It may still be saying farewell. */
  ended: Disconnect | undefined;
  /** Hears of each packet, and of the end. */
  onNews: () => void = () => {};
  /** Settles when the socket has closed. */
  declare readonly finished: Promise<void>;
  declare readonly link: Link;
  readonly inbox = new Inbox();

  #finish: (() => void) | undefined;
  #lastHeard: number;
  #lastControl: number;
  #lastUpkeep: number;
  #lastSent = -Infinity;
  #allowance = Packets.Burst;
  /** When the present stage of closing is given up. */
  #closingDeadline = 0;
  #saidFarewell = false;
  #theirFarewell: Disconnect | undefined;
  readonly #setup: Setup;
  declare readonly socket: Socket;

  constructor(socket: Socket, setup: Setup) {
    this.socket = socket;
    this.#setup = setup;
    this.#lastHeard = this.#lastControl = this.#lastUpkeep = setup.now();
    this.finished = new Promise((resolve) => {
      this.#finish = resolve;
    });
    this.link = new Link(
      (lane, tagged, message) => this.#deliver(lane, tagged, message),
      (r, arrived) => {
        if (!this.ended && r.bit()) this.#joinedSession().readState(r, arrived);
      },
    );
    socket.listen(
      (packet) => this.#receive(packet),
      () => {
        this.drop(new Disconnect(Code.TimedOut, "the connection dropped"));
        this.onNews();
      },
    );
  }

  /** Ends the connection, and starts to say so. */
  close(why: Disconnect): void {
    if (this.ended) return;
    const now = this.#setup.now();
    this.ended = why;
    this.#closingDeadline = why.code === Code.Left ? now + Ms.ClosingWait : now;
    this.upkeep(now);
  }

  /** Closes the socket at once. */
  drop(why: Disconnect): void {
    this.ended ??= why;
    const finish = this.#finish;
    this.#finish = undefined;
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

  #receive(packet: Uint8Array): void {
    if (!this.#finish) return;
    const now = this.#setup.now();
    this.#setup.totals.bytesIn += packet.length;
    this.guard(() => {
      if (this.link.receive(packet, now)) this.#lastHeard = now;
    });
    this.upkeep(now);
    this.onNews();
  }

  #joinedSession(): Session {
    check(this.session, "no welcome");
    return this.session;
  }

  #deliver(lane: number, tagged: number, message: Uint8Array): void {
    if (lane === Lane.Farewell) {
      this.#theirFarewell = new Disconnect(message[0] ?? 0, toText(message.subarray(1)));
    } else if (this.ended) return;
    else if (lane === Lane.Control) this.#control(new Reader(message));
    else if (lane === Lane.Bulk) this.#joinedSession().ghosts.readBulk(new Reader(message));
    else if (!this.inbox.push(lane, tagged, message)) this.#end(Code.Overwhelmed, "too many messages are waiting");
  }

  /** Ends the connection from within a packet, where nothing may be sent yet. */
  #end(code: Code, detail: string): void {
    this.ended ??= new Disconnect(code, detail);
  }

  #control(r: Reader): void {
    const now = this.#setup.now();
    const type = r.bits(8);
    this.#lastControl = now;
    if (this.session) {
      check(type === ControlType.Constant, "bad type");
      this.session.readConstant(r);
      return;
    }
    check(type === ControlType.Welcome, "no welcome");
    try {
      const welcome = readWelcome(r);
      const { game = welcome.schema.game } = this.#setup;
      check(game === welcome.schema.game, `the server runs ${welcome.schema.game}, not ${game}`);
      this.#setup.pass = welcome.pass;
      this.session = new Session(welcome, this.link, this.inbox, this.#setup);
      this.link.queue(Lane.Control, 0, Uint8Array.of(ControlType.Ready), now);
    } catch (error) {
      if (!(error instanceof Malformed)) throw error;
      this.#end(Code.Incompatible, error.message);
    }
  }

  /** Takes in what has been held back, checks the time-outs and sends what is due. */
  upkeep(now: number): void {
    if (!this.#finish) return;
    const { link, session } = this;
    const timeout = session?.welcome.timeout ?? Ms.FirstTimeout;
    // The server would take the time that packets waited for a queue in the network, and cut the budget.
    if (now - this.#lastUpkeep > Ms.Stall) link.unsureUntil = now + Ms.Backlog;
    this.#lastUpkeep = now;
    this.guard(() => link.release(now));
    if (this.#theirFarewell) this.#lastWord(this.#theirFarewell, now);
    else if (this.ended) this.#goOnClosing(this.ended, now);
    else if (
      now - this.#lastHeard > timeout ||
      now - (link.unsettled[0]?.time ?? now) > timeout + 1000 ||
      link.unsettled.length >= 16384 ||
      (!session?.joined && now - this.#lastControl > 3 * timeout)
    ) {
      this.#lastWord(new Disconnect(Code.TimedOut, "the server did not answer"), now);
    } else {
      // While it joins, the server waits for acknowledgements.
      const eager = (link.owesAck && !session?.joined) || link.hasChunks;
      if (eager || now - this.#lastSent >= Ms.KeepAlive) this.#flush(now, true);
    }
  }

  /** Sends what a poll has made, or else an acknowledgement about once a tick. */
  afterPoll(now: number): void {
    const { session, link } = this;
    if (this.ended || !session) return;
    this.#flush(now, link.owesAck && now - this.#lastSent >= 900 / session.welcome.tickRate);
  }

  #flush(now: number, evenEmpty: boolean): void {
    const { link, session } = this;
    let due = evenEmpty;
    for (let packets = 0; packets < Packets.Burst; packets++) {
      const congested = link.unsettled.length >= Packets.InFlight;
      if (congested) due = now - this.#lastSent >= Ms.KeepAlive;
      else due ||= link.hasChunks || !!session?.hasNews;
      const allowance = Math.min(this.#allowance + (now - this.#lastSent) * Packets.Rate, Packets.Burst);
      if (!due || allowance < 1) return;
      this.#allowance = allowance - 1;
      this.#send(now, congested);
      due = false;
    }
  }

  #send(now: number, lean: boolean): void {
    const packet = this.link.packet(
      now,
      (w, room, verdicts) => {
        if (!this.#saidFarewell && this.session) return this.session.writePayload(w, room, verdicts, now);
        w.bits(0, 2);
        if (this.#saidFarewell) {
          verdicts.push((delivered) => {
            if (delivered) this.#closingDeadline = 0;
          });
        }
      },
      lean,
    );
    this.#lastSent = now;
    this.#setup.totals.bytesOut += packet.length;
    this.socket.send(packet);
  }

  #sendFarewell({ code, detail }: Disconnect, now: number): void {
    this.#saidFarewell = true;
    this.link.queue(Lane.Farewell, 0, join([Uint8Array.of(code), fromText(detail, 255)]), now);
    this.#send(now, true);
  }

  /** Sends one farewell, which is all that a time-out or an answer takes. */
  #lastWord(why: Disconnect, now: number): void {
    this.#sendFarewell(this.ended ?? why, now);
    this.drop(why);
  }

  /** Waits for messages and writes to be delivered, and then for the farewell to be. */
  #goOnClosing(why: Disconnect, now: number): void {
    const waits = now < this.#closingDeadline;
    const due = now - this.#lastSent >= 20;
    if (this.#saidFarewell) {
      if (!waits) this.drop(why);
      else if (due) this.#sendFarewell(why, now);
    } else if (waits && !(this.link.drained && this.session?.writes.drained)) this.#flush(now, due);
    else {
      this.#closingDeadline = now + Ms.ClosingWait;
      this.#sendFarewell(why, now);
    }
  }
}
