/** Makes one input for each tick, and repeats it until the server has it. */

import type { Fields } from "./api.js";
import type { Rules } from "./step.js";
import { at, clamp, type Writer } from "./wire/bits.js";
import { decode, idAt } from "./wire/decode.js";
import { encode, writeCode, writeLeaves } from "./wire/encode.js";
import { copyRow, escapeOf, type Layout, type Node, type Row, sameParts } from "./wire/layout.js";
import type { Verdict } from "./wire/link.js";
import { Delta, Flag, Kind } from "./wire/type.js";

/** A packet has at least so many ticks' input, if they are undelivered, and more while they take under `cheapBits`. */
const leastRepeats = 4;
const cheapBits = 1024;
const lagEscape = escapeOf(16, Delta.Last);

interface Made {
  tick: number;
  readonly row: Row;
  lag: number;
  pressed: boolean;
  /** When it was first sent. */
  sent: number;
  value: Fields | undefined;
}

export class Inputs {
  /** Whether there is an input that has not been sent yet. */
  fresh = false;

  private latest: Row | undefined;
  /** The input as it was at the first press since the last tick, and the time that was on the screen. */
  private press: { row: Row; view: number } | undefined;
  /** The bools that have become true since the last tick. */
  private readonly risen = new Set<Node>();
  private readonly bools: Node[];
  private readonly made: (Made | undefined)[] = [];
  private newest = -1;
  private delivered = -1;
  private readonly grace: number;

  constructor(
    private readonly layout: Layout,
    tickRate: number,
    /** How many ticks are kept, for replays. */
    private readonly kept: number,
    private readonly rules: Rules,
    private readonly inScope: (id: string) => boolean,
  ) {
    this.bools = layout.leaves.filter((leaf) => leaf.kind === Kind.Bool);
    this.grace = Math.floor(tickRate / 4) + 1;
  }

  set(input: unknown, view: number): void {
    const { layout } = this;
    const row = encode(layout, input, layout.scratch);
    this.latest ??= layout.row();
    for (const leaf of this.bools) {
      if (!row.words[leaf.offset] || this.latest.words[leaf.offset]) continue;
      this.risen.add(leaf);
      if (leaf.flags & Flag.Press) this.press ??= { row: copyRow(row, layout.row()), view };
    }
    copyRow(row, this.latest);
  }

  /** Carries on from an earlier connection's last input. A key that is still held is no new press. */
  inherit(earlier: Inputs | undefined): void {
    if (earlier?.latest?.words.length === this.layout.width) this.latest = earlier.latest;
  }

  private find(tick: number): Made | undefined {
    const made = this.made[tick % this.kept];
    return made?.tick === tick ? made : undefined;
  }

  /** Makes the inputs up to a tick. Those that would be late are left to the server's guess, which is then ours too. */
  make(target: number, tooLate: number, view: number): void {
    const { layout, latest } = this;
    if (!latest) return;
    const first = Math.max(this.newest + 1, Math.min(Math.floor(tooLate) + 1, target), target - this.grace, 0);
    for (let tick = first; tick <= target; tick++) {
      const row = copyRow(this.press?.row ?? latest, this.made[tick % this.kept]?.row ?? layout.row());
      for (const leaf of this.bools) {
        if (this.risen.has(leaf)) row.words[leaf.offset] = 1;
        else if (leaf.flags & Flag.Press) row.words[leaf.offset] = 0;
      }
      this.sanitise(row);
      const lag = clamp(Math.round((tick - (this.press?.view ?? view)) * 64), 0, 65535);
      this.made[tick % this.kept] = { tick, row, lag, pressed: !!this.press, sent: NaN, value: undefined };
      if (this.risen.size) this.risen.clear();
      this.press = undefined;
      this.newest = tick;
      this.fresh = true;
    }
  }

  /** Does what the server would, so that the step predicts with the same input. */
  private sanitise({ words }: Row): void {
    for (const { kind, offset, words: count } of this.layout.leaves) {
      const unusable =
        kind === Kind.Entity
          ? !this.inScope(idAt(words, offset))
          : kind === Kind.Float32
            ? (~at(words, offset) & 0x7f800000) === 0
            : kind === Kind.Float64 && (~at(words, offset + 1) & 0x7ff00000) === 0;
      if (unusable) words.fill(0, offset, offset + count);
    }
  }

  /** The input that the server is expected to use in a tick. */
  at(tick: number): Fields | undefined {
    for (let age = 0; age < this.kept; age++) {
      const made = this.find(tick - age);
      if (!made) continue;
      made.value ??= decode(this.layout, made.row);
      return age ? this.guess(made.value, age) : made.value;
    }
    return undefined;
  }

  /** Applies the rule for a missing input. */
  guess(last: Fields, age: number): Fields | undefined {
    const { layout, rules } = this;
    if (!rules.onMissing && age > this.grace) return undefined;
    const row = encode(layout, last, layout.scratch);
    for (const leaf of this.bools) if (leaf.flags & Flag.Press) row.words[leaf.offset] = 0;
    const input = decode(layout, row);
    return rules.onMissing ? rules.onMissing(input, age) : input;
  }

  sentAt(tick: number): number {
    return this.find(tick)?.sent ?? NaN;
  }

  /** Writes the input's share of a payload, up to the position `end`. `serverTick` tells what is of no more use. */
  write(w: Writer, end: number, serverTick: number, now: number): Verdict | undefined {
    const { layout, newest } = this;
    const oldest = Math.max(this.delivered + 1, serverTick - this.grace, newest - 31);
    const start = w.position;
    let later = newest >= oldest ? this.find(newest) : undefined;
    this.fresh = false;
    if (later) writeLeaves(w.bit(1).bits(newest, 16), layout, layout.ordered, later.row).bits(later.lag, 16);
    if (!later || w.position >= end) {
      w.position = start;
      w.bit(0);
      return undefined;
    }

    // What must go: the first few, any that has never gone, and any press.
    let needed = newest - leastRepeats + 1;
    for (let tick = newest; tick >= oldest; tick--) {
      const made = this.find(tick);
      if (made && (made.pressed || !made.sent)) needed = Math.min(needed, tick);
    }
    for (;;) {
      later.sent ||= now;
      const made: Made | undefined = later.tick > oldest ? this.find(later.tick - 1) : undefined;
      if (!made || (made.tick < needed && (w.position - start > cheapBits || made.tick <= newest - this.grace))) break;
      const before = w.position;
      this.writeEarlier(w, made, later);
      if (w.position >= end) {
        w.position = before;
        break;
      }
      later = made;
    }
    w.bit(0);
    return (delivered: boolean): void => {
      if (delivered) this.delivered = Math.max(this.delivered, newest);
    };
  }

  private writeEarlier(w: Writer, made: Made, later: Made): void {
    const { parts, width, bits, escapes } = this.layout;
    const differs = !sameParts(parts, made.row, later.row);
    w.bit(1).bit(differs);
    for (let i = 0; differs && i < width; i++) {
      writeCode(w, at(made.row.words, i), at(later.row.words, i), at(bits, i), at(escapes, i));
    }
    writeCode(w, made.lag, later.lag, 16, lagEscape);
  }
}
