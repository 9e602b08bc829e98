/** Works out what to draw of one component: between two ticks, beyond the last, and with errors fading out. */

import type { Fields } from "../api.js";
import { at } from "../wire/bits.js";
import { build, type Source } from "../wire/decode.js";
import type { History } from "../wire/history.js";
import { copyOwned, type Row } from "../wire/layout.js";
import type { View } from "../wire/type.js";
import { addError, blend, settle, smoothNumbers } from "./blend.js";
import type { Cell } from "./entity.js";

/** An error is not faded out of a view that was last drawn longer ago than this, in milliseconds. */
const recently = 250;

/** The times of the last poll. */
export interface Frame {
  number: number;
  /** The last frame in which the game read a view. */
  viewedIn: number;
  /** In milliseconds, as `smoothing` is. */
  now: number;
  smoothing: number;
  /** In ticks. */
  interpolated: number;
  predicted: number;
  extrapolation: number;
  interpolates: boolean;
}

/** Two lists of numbers for passing use, which grow to fit any component. */
let spareA = new Float64Array(0);
let spareB = spareA;

export class Drawing implements Source {
  readonly row: Row;
  readonly view: View;
  readonly shared = true;
  smooth: Float64Array | undefined = undefined;

  private value: Fields | undefined = undefined;
  /** The smooth numbers as last drawn, without the error. */
  private readonly numbers: Float64Array;
  private error: Float64Array | undefined = undefined;
  private errorFrom = 0;

  /** What the value was made from, if that was a row at rest. */
  private restingTick = NaN;
  private version = -1;

  /** When it was last drawn, at what time, and how far the ghost was known then. */
  private drawnAt = -Infinity;
  private time = 0;
  private known = 0;
  private jump = NaN;

  constructor(private readonly cell: Cell) {
    const { layout } = cell;
    this.row = layout.row();
    this.view = cell.entity.audience;
    this.numbers = new Float64Array(layout.numbers);
    if (spareA.length >= layout.numbers) return;
    spareA = new Float64Array(layout.numbers);
    spareB = new Float64Array(layout.numbers);
  }

  draw(frame: Frame): Fields {
    const { cell } = this;
    const { entity, layout } = cell;
    const history = cell.predicted ?? cell.history;
    const time = cell.predicted ? frame.predicted - 1 : Math.max(frame.interpolated, entity.floor);
    const known = cell.predicted ? Infinity : entity.world.ghosts.knownThrough(entity.ghost);
    if (layout.numbers && this.time > this.known && known > this.known && !this.writes) {
      // The last frame was a guess, and news has come.
      const shown = this.numbers.slice();
      this.sample(history, history.find(this.time), this.time, known, frame);
      this.fade(shown, this.numbers, frame);
    }
    this.drawnAt = frame.now;
    this.time = time;
    this.known = known;
    this.jump = entity.lastJump();

    const age = history.find(time);
    const tick = history.tick(age);
    const still = !layout.numbers || (age ? time <= history.since(age - 1) : time <= known || tick < known || cell.predicted);
    if (this.value && still && tick === this.restingTick && cell.version === this.version) return this.value;

    const moved = this.sample(history, age, time, known, frame);
    const left = this.errorLeft(frame);
    this.smooth = moved || left ? spareA : undefined;
    if (this.smooth) {
      const { error, numbers } = this;
      for (let i = 0; i < numbers.length; i++) spareA[i] = at(numbers, i) + (error ? at(error, i) * left : 0);
      settle(layout, spareA);
    }
    this.restingTick = this.smooth ? NaN : tick;
    this.version = cell.version;
    this.value = build(layout.root, this, this.value) as Fields;
    return this.value;
  }

  /** Hears that a replay has changed the cell from `before`. */
  correct(before: Row, frame: Frame): void {
    const { cell } = this;
    this.restingTick = NaN;
    if (cell.layout.numbers)
      this.fade(smoothNumbers(cell.layout, before, spareA), smoothNumbers(cell.layout, cell, spareB), frame);
  }

  private get writes(): boolean {
    return this.cell.layout.revision >= 0 && this.cell.entity.owned;
  }

  private read(history: History, age: number, row: Row): Row {
    history.read(age, row);
    row.blobs = this.cell.blobs;
    if (this.writes) copyOwned(history.layout, this.cell, row);
    return row;
  }

  /** Fills the row and the numbers for a time, given the row that holds then, and reports whether they were blended. */
  private sample(history: History, age: number, time: number, known: number, frame: Frame): boolean {
    const { entity, layout } = this.cell;
    smoothNumbers(layout, this.read(history, age, this.row), this.numbers);
    const beyond = !age && time > known && history.count > 1 && history.tick(0) >= known;
    if (!layout.numbers || !(age || beyond)) return false;

    const later = beyond ? 0 : age - 1;
    const end = history.tick(later);
    const start = Math.max(history.since(later), history.tick(later + 1));
    if (time <= start || start < entity.floor || entity.jumpsWithin(start, end)) return false;
    // Going on beyond the newest row is going a negative share of the way back to the one before.
    const share = (beyond ? -Math.min(time - end, frame.extrapolation) : time - start) / (end - start);
    blend(layout, this.numbers, smoothNumbers(layout, this.read(history, beyond ? 1 : later, layout.scratch), spareB), share);
    return true;
  }

  private errorLeft({ now, smoothing }: Frame): number {
    const left = this.error ? 1 - (now - this.errorFrom) / smoothing : 0;
    if (left > 0) return left;
    this.error = undefined;
    return 0;
  }

  private fade(shown: Float64Array, right: Float64Array, frame: Frame): void {
    const { entity, layout } = this.cell;
    if (frame.now - this.drawnAt > recently || !Object.is(this.jump, entity.lastJump())) {
      this.error = undefined;
      return;
    }
    if (this.numbers.every((_, i) => shown[i] === right[i])) return;
    const left = this.errorLeft(frame);
    this.error ??= new Float64Array(layout.numbers);
    addError(layout, this.error, left, shown, right);
    this.errorFrom = frame.now;
    this.restingTick = NaN;
  }
}
