/** Makes a socket worse, for trying a game out. */

import type { Conditions, Transport } from "../api.js";
import type { Socket } from "./socket.js";

const mostDelayed = 4096;

export function checkConditions({ rtt = 0, jitter = 0, loss = 0 }: Conditions): Required<Conditions> {
  if (!(rtt >= 0 && jitter >= 0 && loss >= 0 && loss <= 1)) {
    throw new RangeError("rtt and jitter must be 0 or more, and loss from 0 to 1");
  }
  return { rtt, jitter, loss };
}

/** One direction. */
class Delay {
  readonly #queue: { due: number; packet: Uint8Array }[] = [];
  #timer: ReturnType<typeof setTimeout> | undefined;
  readonly #conditions: () => Required<Conditions>;

  constructor(
    conditions: () => Required<Conditions>,
    public pass: (packet: Uint8Array) => void,
  ) {
    this.#conditions = conditions;
  }

  put(packet: Uint8Array): void {
    const { rtt, jitter, loss } = this.#conditions();
    const queue = this.#queue;
    const due = performance.now() + rtt / 2 + jitter * (2 * Math.random() - 1);
    if (Math.random() >= loss && queue.length < mostDelayed) {
      queue.splice(queue.findLastIndex((other) => other.due <= due) + 1, 0, { due, packet });
    }
    this.release();
  }

  /** Passes on what is due by a time. */
  release(by = performance.now()): void {
    const queue = this.#queue;
    while (queue[0] && queue[0].due <= by) this.pass(queue.shift()!.packet);
    clearTimeout(this.#timer);
    if (queue[0]) this.#timer = setTimeout(() => this.release(), Math.ceil(queue[0].due - performance.now()));
  }
}

export class Impaired implements Socket {
  readonly transport: Transport;
  readonly #out: Delay;
  readonly #in: Delay;
  readonly #socket: Socket;

  constructor(socket: Socket, conditions: () => Required<Conditions>) {
    this.#socket = socket;
    this.transport = socket.transport;
    this.#out = new Delay(conditions, (packet) => socket.send(packet));
    this.#in = new Delay(conditions, () => {});
  }

  listen(receive: (packet: Uint8Array) => void, closed: () => void): void {
    this.#in.pass = receive;
    this.#socket.listen(
      (packet) => {
        // A hidden tab's timers hardly run, so arrivals drive both queues too.
        this.#out.release();
        this.#in.put(packet);
      },
      () => {
        this.#in.release(Infinity);
        closed();
      },
    );
  }

  send(packet: Uint8Array): void {
    this.#out.put(packet);
  }

  close(left: boolean): void {
    this.#in.pass = (): void => {};
    this.#in.release(Infinity);
    this.#out.release(Infinity);
    this.#socket.close(left);
  }
}
