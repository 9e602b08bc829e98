/** What the transports have in common. */

import type { Transport } from "../api.js";

export enum Bytes {
  /** The most in a packet from the server. */
  Packet = 8000,
  /** A packet is dropped, as if it were lost, while so many wait to be sent. */
  Waiting = 16 << 10,
}

/** Carries whole packets, and may lose them. */
export interface Socket {
  readonly transport: Transport;
  /** Packets that came before this call are passed on too. */
  listen(receive: (packet: Uint8Array) => void, closed: () => void): void;
  send(packet: Uint8Array): void;
  /** With `left`, the server takes the closing as a farewell. */
  close(left: boolean): void;
}

/** A socket that has not been admitted yet. */
export interface Candidate extends Socket {
  /** Resolves once it is open. */
  readonly ready: Promise<unknown>;
  /** Presents a ticket, and gives the verdict, or nothing if the socket ends first. */
  hello(ticket: Uint8Array): Promise<number | undefined>;
}

/** Keeps a transport's first packets, and its end, until there is a listener. */
export class Mailbox {
  readonly #early: Uint8Array[] = [];
  #receive: ((packet: Uint8Array) => void) | undefined;
  #closed: (() => void) | undefined;
  #ended = false;

  readonly listen = (receive: (packet: Uint8Array) => void, closed: () => void): void => {
    // The listener is still being built.
    queueMicrotask(() => {
      this.#receive = receive;
      this.#closed = closed;
      for (const packet of this.#early.splice(0)) receive(packet);
      if (this.#ended) closed();
    });
  };

  put(packet: Uint8Array): void {
    if (this.#ended || packet.length > Bytes.Packet) return;
    if (this.#receive) this.#receive(packet);
    else if (this.#early.length < 256) this.#early.push(packet);
  }

  end(): void {
    if (this.#ended) return;
    this.#ended = true;
    this.#closed?.();
  }
}
