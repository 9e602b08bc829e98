/** Makes one input for each tick, and repeats it until the server has it. */

import type { Fields } from "./api.js";
import type { Rules } from "./step.js";
import { clamp, Writer } from "./wire/bits.js";
import { decode } from "./wire/decode.js";
import { encode, writeCode, writeLeaves } from "./wire/encode.js";
import { copyRow, escapeOf, type Layout, type Node, type Row, sameParts } from "./wire/layout.js";
import type { Verdict } from "./wire/link.js";
import { Delta, Flag, Kind } from "./wire/type.js";

interface Made {
  tick: number;
  readonly row: Row;
  lag: number;

  /** When it was first sent. */
  sent: number;
}

export class Inputs {
  /** Whether there is an input that has not been sent yet. */
  fresh = false;

  #latest: Row | undefined;
  /** The input as it was at the first press since the last tick, and the time that was on the screen. */
  #press: { row: Row; view: number } | undefined;
  /** The bools that have become true since the last tick. */
  readonly #risen = new Set<Node>();
  readonly #bools: Node[];
  readonly #made: (Made | undefined)[] = [];
  #newest = -1;
  #delivered = -1;
  readonly #grace: number;
  readonly #layout: Layout;
  /** How many ticks are kept, for replays. */
  readonly #kept: number;
  readonly #rules: Rules;

  constructor(layout: Layout, tickRate: number, kept: number, rules: Rules) {
    this.#layout = layout;
    this.#kept = kept;
    this.#rules = rules;

    this.#bools = layout.leaves.filter((leaf) => leaf.kind === Kind.Bool);
    this.#grace = Math.floor(tickRate / 4) + 1;
  }

  set(input: unknown, view: number): void {
    const layout = this.#layout;
    const row = encode(layout, input, layout.scratch);
    this.#latest ??= layout.row();
    for (const leaf of this.#bools) {
      if (!row.words[leaf.offset] || this.#latest.words[leaf.offset]) continue;
      this.#risen.add(leaf);
      if (leaf.flags & Flag.Press) this.#press ??= { row: copyRow(row, layout.row()), view };
    }
    copyRow(row, this.#latest);
  }

  /** Carries on from an earlier connection's last input. A key that is still held is no new press. */
  inherit(earlier: Inputs): void {
    this.#latest = earlier.#latest;
  }

  find(tick: number): Made | undefined {
    const made = this.#made[tick % this.#kept];
    return made?.tick === tick ? made : undefined;
  }

  /** Makes the inputs up to a tick. Those that would be late are left to the server's guess, which is then ours too. */
  make(target: number, tooLate: number, view: number): void {
    const layout = this.#layout;
    const latest = this.#latest;
    if (!latest) return;
    const first = Math.max(this.#newest + 1, Math.min(Math.floor(tooLate) + 1, target), target - this.#grace, 0);
    for (let tick = first; tick <= target; tick++) {
      const row = copyRow(this.#press?.row ?? latest, layout.row());
      for (const leaf of this.#bools) {
        if (this.#risen.has(leaf)) row.words[leaf.offset] = 1;
        else if (leaf.flags & Flag.Press) row.words[leaf.offset] = 0;
      }

      const lag = clamp(Math.round((tick - (this.#press?.view ?? view)) * 64), 0, 65535);
      this.#made[tick % this.#kept] = { tick, row, lag, sent: 0 };
      this.#risen.clear();
      this.#press = undefined;
      this.#newest = tick;
      this.fresh = true;
    }
  }

  /** The input that the server is expected to use in a tick. */
  at(tick: number): Fields | undefined {
    for (let age = 0; age < this.#kept; age++) {
      const made = this.find(tick - age);
      if (!made) continue;
      const input = decode(this.#layout, made.row);
      return age ? this.guess(input, age) : input;
    }
    return undefined;
  }

  /** Applies the rule for a missing input. */
  guess(last: Fields, age: number): Fields | undefined {
    const layout = this.#layout;
    const rules = this.#rules;
    if (!rules.onMissing && age > this.#grace) return undefined;
    const row = encode(layout, last, layout.scratch);
    for (const leaf of this.#bools) if (leaf.flags & Flag.Press) row.words[leaf.offset] = 0;
    const input = decode(layout, row);
    return rules.onMissing ? rules.onMissing(input, age) : input;
  }

  /** Writes the input's share of a payload: a quarter of a second's undelivered ticks, as far as the position `end`. */
  write(w: Writer, end: number, verdicts: Verdict[], now: number): void {
    const layout = this.#layout;
    const newest = this.#newest;
    let later: Made | undefined;
    for (let tick = newest; tick > this.#delivered && newest - tick < Math.min(Math.max(this.#grace, 4), 32); tick--) {
      const made = this.find(tick);
      if (!made) break;
      const next = new Writer().bit(1);
      if (later) writeEarlier(next, layout, made, later);
      else writeLeaves(next.bits(tick, 16), layout, layout.ordered, made.row).bits(made.lag, 16);
      if (w.position + next.position >= end) break;
      w.add(next);
      made.sent ||= now;
      later = made;
    }
    w.bit(0);
    this.fresh = false;
    verdicts.push((delivered) => {
      if (delivered && later) this.#delivered = newest;
    });
  }
}

function writeEarlier(w: Writer, { parts, width, bits, escapes }: Layout, made: Made, later: Made): void {
  const differs = !sameParts(parts, made.row, later.row);
  w.bit(differs);
  for (let i = 0; differs && i < width; i++) writeCode(w, made.row.words[i]!, later.row.words[i]!, bits[i]!, escapes[i]!);
  writeCode(w, made.lag, later.lag, 16, escapeOf(16, Delta.Last));
}
