/** The server's first message. */

import { check, type Reader } from "./bits.js";
import { Schema } from "./schema.js";

enum Wire {
  Version = 1,
}

/** Rates are in a second, and times in milliseconds. */
export interface Welcome {
  readonly tick: number;
  readonly seed: bigint;
  readonly tickRate: number;
  /** The most ticks from one state to the next. */
  readonly interval: number;
  readonly messageRate: number;
  readonly timeout: number;
  readonly requestTimeout: number;
  readonly extrapolation: number;
  readonly smoothing: number;
  readonly grace: number;
  readonly player: string;
  readonly pass: string;
  readonly schema: Schema;
}

/** Reads a welcome, after its type. */
export function readWelcome(r: Reader): Welcome {
  const theirs = r.bits(8);
  check(theirs === Wire.Version, `the server speaks version ${theirs} of the wire, and this client version ${Wire.Version}`);
  const tick = r.tick();
  const seed = r.u64();
  const tickRate = r.count(128);
  const sendRate = r.count(tickRate);
  check(sendRate > 0 && sendRate >= tickRate >> 4, "bad rate");
  const messageRate = r.count();
  const timeout = r.count(120_000);
  const requestTimeout = r.count(120_000);
  r.count(); // the most that the server rewinds
  return {
    tick,
    seed,
    tickRate,
    interval: Math.ceil(tickRate / sendRate),
    messageRate,
    timeout,
    requestTimeout,
    extrapolation: r.count(1000),
    smoothing: r.count(1000),
    grace: r.count(3_600_000),
    player: r.text(),
    pass: r.text(1024),
    schema: new Schema(r),
  };
}
