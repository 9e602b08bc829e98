/** Makes a socket worse, for trying a game out. */

import type { Conditions, Transport } from "../api.js";
import type { Socket } from "./socket.js";

const mostDelayed = 4096;

export function checkConditions({ rtt = 0, jitter = 0, loss = 0 }: Conditions): Required<Conditions> {
  if (!(rtt >= 0 && rtt <= 60_000 && jitter >= 0 && jitter <= 60_000)) {
    throw new RangeError("rtt and jitter must be from 0 to 60,000 milliseconds");
  }
  if (!(loss >= 0 && loss <= 1)) throw new RangeError("loss must be a share from 0 to 1");
  return { rtt, jitter, loss };
}

/** One direction. */
class Delay {
  private readonly queue: { due: number; packet: Uint8Array }[] = [];
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly conditions: () => Required<Conditions>,
    public pass: (packet: Uint8Array) => void,
  ) {}

  put(packet: Uint8Array): void {
    const { rtt, jitter, loss } = this.conditions();
    const { queue } = this;
    if (Math.random() < loss || queue.length >= mostDelayed) return;
    if (!rtt && !jitter && !queue.length) {
      this.pass(packet);
      return;
    }
    const due = performance.now() + rtt / 2 + jitter * (2 * Math.random() - 1);
    queue.splice(queue.findLastIndex((other) => other.due <= due) + 1, 0, { due, packet });
    this.release();
  }

  /** Passes on what is due by a time. */
  release(by = performance.now()): void {
    const { queue } = this;
    while (queue[0] && queue[0].due <= by) this.pass((queue.shift() as { packet: Uint8Array }).packet);
    clearTimeout(this.timer);
    if (queue[0]) this.timer = setTimeout(() => this.release(), Math.ceil(queue[0].due - performance.now()));
  }
}

export class Impaired implements Socket {
  readonly transport: Transport;
  private readonly out: Delay;
  private readonly in: Delay;

  constructor(
    private readonly socket: Socket,
    conditions: () => Required<Conditions>,
  ) {
    this.transport = socket.transport;
    this.out = new Delay(conditions, (packet) => socket.send(packet));
    this.in = new Delay(conditions, () => {});
  }

  listen(receive: (packet: Uint8Array) => void, closed: () => void): void {
    this.in.pass = receive;
    this.socket.listen(
      (packet) => {
        // A hidden tab's timers hardly run, so arrivals drive both queues too.
        this.out.release();
        this.in.put(packet);
      },
      () => {
        this.in.release(Infinity);
        closed();
      },
    );
  }

  send(packet: Uint8Array): void {
    this.out.put(packet);
  }

  close(left: boolean): void {
    this.in.pass = (): void => {};
    this.in.release(Infinity);
    this.out.release(Infinity);
    this.socket.close(left);
  }
}
