/** Estimates the server's time, and how far ahead of it and behind it the client must run. Times are in ticks. */

import { clamp } from "./wire/bits.js";

enum Most {
  Buckets = 16,
}

/** The range of the last few seconds' samples, kept as the least and greatest of each quarter of a second. */
class Recent {
  /** What samples are now, without bad luck. */
  usual = 0;
  /** What nearly all of them stay under. A single spike does not move it. */
  high = 0;
  /** When the newest bucket began. */
  #began = -Infinity;
  #lows: number[] = [];
  #highs: number[] = [];
  readonly #second: number;
  readonly #mostAboveUsual: number;

  constructor(second: number, mostAboveUsual: number) {
    this.#second = second;
    this.#mostAboveUsual = mostAboveUsual;
  }

  add(sample: number, now: number): void {
    if (now - this.#began > (Most.Buckets * this.#second) / 4) this.#lows.length = this.#highs.length = 0;
    const lows = this.#lows;
    const highs = this.#highs;
    if (now - this.#began >= this.#second / 4) {
      this.#began = now;
      lows.unshift(sample);
      highs.unshift(sample);
      lows.length = highs.length = Math.min(highs.length, Most.Buckets);
    }
    lows[0] = Math.min(lows[0]!, sample);
    highs[0] = Math.max(highs[0]!, sample);
    this.usual = Math.min(...lows.slice(0, 3));
    const highest = [...highs].sort((a, b) => b - a)[highs.length > 2 ? 1 : 0]!;
    this.high = clamp(highest, this.usual, this.usual + this.#mostAboveUsual);
  }
}

export class Clocks {
  server = 0;
  /** The time of the newest input to make. */
  input = 0;
  predicted = 0;
  interpolated = 0;
  /** Input made now for this tick or an earlier one would come too late. */
  tooLate = 0;
  /** The input delay that is wanted. */
  delay = 0;

  #actualDelay = 0;
  #last = NaN;
  #newestState = 0;
  #lastReport = -Infinity;
  /** The local time at which a state arrived, less its tick, and less the tick of the state before it. */
  readonly #lateness: Recent;
  readonly #waits: Recent;
  /** The server's time at which an input arrived, less the local time at which it was sent. */
  readonly #paths: Recent;
  readonly #frames: Recent;
  readonly #interval: number;
  readonly #ring: number;
  declare readonly tickRate: number;

  constructor(tickRate: number, interval: number, ring: number) {
    this.tickRate = tickRate;
    this.#interval = interval;
    this.#ring = ring;
    this.#lateness = new Recent(tickRate, 0);
    this.#waits = new Recent(tickRate, 0.4 * tickRate);
    this.#paths = new Recent(tickRate, 0.2 * tickRate);
    this.#frames = new Recent(tickRate, 0.1 * tickRate);
  }

  #ticks(milliseconds: number): number {
    return (milliseconds * this.tickRate) / 1000;
  }

  stateArrived(tick: number, when: number): void {
    if (tick <= this.#newestState) return;
    const local = this.#ticks(when);
    this.#lateness.add(local - tick, local);
    this.#waits.add(local - Math.min(this.#newestState || tick, tick - this.#interval), local);
    this.#newestState = tick;
  }

  inputArrived(sent: number, arrived: number, now: number): void {
    this.#lastReport = this.#ticks(now);
    this.#paths.add(arrived - this.#ticks(sent), this.#lastReport);
  }

  /** Moves the clocks to a poll's time. The times given are in milliseconds. */
  advance(now: number, rtt: number, jitter: number, byGame: boolean): void {
    if (!this.#newestState) return;
    const { tickRate } = this;
    const paths = this.#paths;
    const frames = this.#frames;
    const ring = this.#ring;
    const local = this.#ticks(now);
    const passed = local - this.#last || 0;
    this.#last = local;
    this.server = local - this.#lateness.usual + this.#ticks(rtt / 2);
    if (byGame) frames.add(passed ? Math.min(passed, 0.1 * tickRate) : this.#ticks(17), local);
    if (local - this.#lastReport > tickRate) paths.add(this.#ticks(rtt + 2 * jitter) - this.#lateness.usual, local);

    const margin = this.#ticks(2) + 0.125;
    const furthest = this.#newestState + ring + Math.min(this.#ticks(rtt), ring);
    const input = this.#steer(this.input, local + paths.high + frames.high + margin, passed);
    this.input = Math.max(this.input, Math.min(input, furthest));
    this.tooLate = local + paths.usual;
    this.interpolated = this.#steer(this.interpolated, local - this.#waits.high - margin, passed);
    const delay = clamp(Math.round(this.delay), 0, tickRate >> 1);
    this.#actualDelay += clamp(delay - this.#actualDelay, -passed / 5, passed / 5);
    this.predicted = Math.max(this.predicted, this.input - this.#actualDelay);
  }

  /** Moves a clock on, a little fast or slow if it is off its target. */
  #steer(time: number, target: number, passed: number): number {
    const far = 0.3 * this.tickRate;
    const error = target - time - passed;
    if (error > far || !time) return target;
    if (error < -far) return time + passed / 4;
    return time + passed + clamp(error * Math.min(passed / (0.1 * this.tickRate), 1), -passed / 4, passed / 4);
  }
}
