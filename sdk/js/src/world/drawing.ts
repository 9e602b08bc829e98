/** Works out what to draw of one component: between two ticks, beyond the last, and with errors fading out. */

import type { Fields } from "../api.js";
import { build, type Source } from "../wire/decode.js";
import type { History } from "../wire/history.js";
import { copyOwned, type Row } from "../wire/layout.js";
import type { View } from "../wire/type.js";
import { addError, blend, settle, smoothNumbers } from "./blend.js";
import type { Cell } from "./entity.js";

enum Ms {
  /** An error is not faded out of a view that was last drawn longer ago than this, in milliseconds. */
  Recently = 250,
}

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
  declare readonly row: Row;
  declare readonly view: View;
  readonly shared = true;
  smooth: Float64Array | undefined;

  #value: Fields | undefined;
  /** The smooth numbers as last drawn, without the error. */
  readonly #numbers: Float64Array;
  #error: Float64Array | undefined;
  #errorFrom = 0;

  /** What the value was made from, if that was a row at rest. */
  #restingTick = NaN;
  #version = -1;

  /** When it was last drawn, at what time, and how far the ghost was known then. */
  #drawnAt = -Infinity;
  #time = 0;
  #known = 0;
  #jump = NaN;
  readonly #cell: Cell;

  constructor(cell: Cell) {
    this.#cell = cell;
    const { layout } = cell;
    this.row = layout.row();
    this.view = cell.entity.audience;
    this.#numbers = new Float64Array(layout.numbers);
    if (spareA.length >= layout.numbers) return;
    spareA = new Float64Array(layout.numbers);
    spareB = new Float64Array(layout.numbers);
  }

  draw(frame: Frame): Fields {
    const cell = this.#cell;
    const { entity, layout } = cell;
    const history = cell.predicted ?? cell.history;
    const time = cell.predicted ? frame.predicted - 1 : Math.max(frame.interpolated, entity.floor);
    const known = cell.predicted ? Infinity : entity.world.ghosts.known(entity.ghost);
    if (layout.numbers && this.#time > this.#known && known > this.#known && !this.#writes) {
      // The last frame was a guess, and news has come.
      const shown = this.#numbers.slice();
      this.#sample(history, history.find(this.#time), this.#time, known, frame);
      this.#fade(shown, this.#numbers, frame);
    }
    this.#drawnAt = frame.now;
    this.#time = time;
    this.#known = known;
    this.#jump = entity.lastJump();

    const row = history.find(time);
    const tick = history.ticks[row]!;
    const still = !layout.numbers || (row < history.last ? time <= history.since[row + 1]! : time <= known || tick < known);
    if (this.#value && still && tick === this.#restingTick && cell.version === this.#version) return this.#value;

    const moved = this.#sample(history, row, time, known, frame);
    const left = this.#errorLeft(frame);
    this.smooth = moved || left ? spareA : undefined;
    if (this.smooth) {
      const error = this.#error;
      const numbers = this.#numbers;
      for (let i = 0; i < numbers.length; i++) spareA[i] = numbers[i]! + (error ? error[i]! * left : 0);
      settle(layout, spareA);
    }
    this.#restingTick = this.smooth ? NaN : tick;
    this.#version = cell.version;
    this.#value = build(layout.root, this, this.#value) as Fields;
    return this.#value;
  }

  /** Hears that a replay has changed the cell from `before`. */
  correct(before: Row, frame: Frame): void {
    const cell = this.#cell;
    this.#restingTick = NaN;
    if (cell.layout.numbers)
      this.#fade(smoothNumbers(cell.layout, before, spareA), smoothNumbers(cell.layout, cell, spareB), frame);
  }

  get #writes(): boolean {
    return this.#cell.layout.revision >= 0 && this.#cell.entity.owned;
  }

  #read(history: History, index: number, row: Row): Row {
    history.read(index, row);
    row.blobs = this.#cell.blobs;
    if (this.#writes) copyOwned(history.layout, this.#cell, row);
    return row;
  }

  /** Fills the row and the numbers for a time, given the row that holds then, and reports whether they were blended. */
  #sample(history: History, row: number, time: number, known: number, frame: Frame): boolean {
    const { entity, layout } = this.#cell;
    const { ticks, last } = history;
    smoothNumbers(layout, this.#read(history, row, this.row), this.#numbers);
    const beyond = row === last;
    if (!layout.numbers || (beyond && !(last && time > known && ticks[last]! >= known))) return false;

    const later = beyond ? row : row + 1;
    const end = ticks[later]!;
    const start = Math.max(history.since[later]!, ticks[later - 1]!);
    if (time <= start || start < entity.floor || entity.jumpsWithin(start, end)) return false;
    // Going on beyond the newest row is going a negative share of the way back to the one before.
    const share = (beyond ? -Math.min(time - end, frame.extrapolation) : time - start) / (end - start);
    blend(
      layout,
      this.#numbers,
      smoothNumbers(layout, this.#read(history, beyond ? row - 1 : later, layout.scratch), spareB),
      share,
    );
    return true;
  }

  #errorLeft({ now, smoothing }: Frame): number {
    const left = this.#error ? 1 - (now - this.#errorFrom) / smoothing : 0;
    if (left > 0) return left;
    this.#error = undefined;
    return 0;
  }

  #fade(shown: Float64Array, right: Float64Array, frame: Frame): void {
    const { entity, layout } = this.#cell;
    if (frame.now - this.#drawnAt > Ms.Recently || !Object.is(this.#jump, entity.lastJump())) {
      this.#error = undefined;
      return;
    }
    if (this.#numbers.every((_, i) => shown[i] === right[i])) return;
    const left = this.#errorLeft(frame);
    this.#error ??= new Float64Array(layout.numbers);
    addError(layout, this.#error, left, shown, right);
    this.#errorFrom = frame.now;
    this.#restingTick = NaN;
  }
}
