// The plaza's constants, as in games/plaza, and what its two processes say to each other.

export const side = 1000;
export const walkers = 1000;
export const players = 100;
export const tickRate = 30;
export const period = 1000 / tickRate;
export const speed = 5;
export const maxTurn = 0.5;
export const healShare = 0.01;
export const viewRadius = 180;

/** The type of the input message. A number takes one byte. */
export const steer = 0;

/** The clients' process asks for a Usage over some milliseconds, or for a Census. */
export type Order = { measure: number } | { freeze: true };

/** What the server's process did over a span of whole ticks. Times are in milliseconds. */
export interface Usage {
  elapsed: number;
  cpu: number;
  tickP99: number;
  ticks: number;
  inputs: number;
  bytesOut: number;
  peakRSS: number;
}

export interface Body {
  position: number;
  heading: number;
  health: number;
}

/** The stopped world. Walkers go by the ids that Colyseus gives them on the wire. */
export interface Census {
  bodies: Map<number, { x: number; y: number; quantized: Body }>;
  /** The walker that each session sees from. */
  eyes: Map<string, number>;
}

/** Returns a seeded source of numbers from 0 up to 1. */
export function seeded(seed: number): () => number {
  let state = Math.imul(seed + 1, 0x9e3779b9) || 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

/** Calls tick at the tick rate, with the time it was due. setInterval would round the period and drift. */
export function everyTick(tick: (due: number) => void, phase = 0): void {
  let due = performance.now() + period * (1 + phase);
  const run = (): void => {
    tick(due);
    // After a stall, drop the ticks that are wholly past.
    const now = performance.now();
    due += period * Math.max(1, Math.floor((now - due) / period));
    setTimeout(run, Math.max(1, Math.ceil(due - now)));
  };
  setTimeout(run, period * (1 + phase));
}
