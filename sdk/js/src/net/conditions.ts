/** Makes a socket worse, for trying a game out. */

import type { Conditions } from "../api.js";
import type { Socket } from "./socket.js";

enum Most {
  Delayed = 4096,
}

export function checkConditions({ rtt = 0, jitter = 0, loss = 0 }: Conditions): Required<Conditions> {
  if (!(rtt >= 0 && jitter >= 0 && loss >= 0 && loss <= 1)) {
    throw new RangeError("rtt and jitter must be 0 or more, and loss from 0 to 1");
  }
  return { rtt, jitter, loss };
}

/** One direction. It takes a packet, if there is one, and passes on all that is due by a time. */
type Delay = (packet?: Uint8Array, by?: number) => void;

function delay(conditions: () => Required<Conditions>, pass: (packet: Uint8Array) => void): Delay {
  const queue: { due: number; packet: Uint8Array }[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;
  const advance: Delay = (packet, by = performance.now()) => {
    const { rtt, jitter, loss } = conditions();
    if (packet && Math.random() >= loss && queue.length < Most.Delayed) {
      const due = by + rtt / 2 + jitter * (2 * Math.random() - 1);
      queue.splice(queue.findLastIndex((other) => other.due <= due) + 1, 0, { due, packet });
    }
    while (queue[0] && queue[0].due <= by) pass(queue.shift()!.packet);
    clearTimeout(timer);
    if (queue[0]) timer = setTimeout(() => advance(), Math.ceil(queue[0].due - performance.now()));
  };
  return advance;
}

export function impair(socket: Socket, conditions: () => Required<Conditions>): Socket {
  let listener: ((packet: Uint8Array) => void) | undefined;
  const outward = delay(conditions, (packet) => socket.send(packet));
  const inward = delay(conditions, (packet) => listener?.(packet));
  return {
    transport: socket.transport,
    listen(receive: (packet: Uint8Array) => void, closed: () => void): void {
      listener = receive;
      socket.listen(
        (packet) => {
          // A hidden tab's timers hardly run, so arrivals drive both queues too.
          outward();
          inward(packet);
        },
        () => {
          inward(undefined, Infinity);
          closed();
        },
      );
    },
    send: outward,
    close(left: boolean): void {
      listener = undefined;
      inward(undefined, Infinity);
      outward(undefined, Infinity);
      socket.close(left);
    },
  };
}
