/** A component's recent values. */

import { type Blobs, type Layout, noBlobs, type Row } from "./layout.js";

/** Counts bytes that the client has come to hold, or with a negative number let go. It throws if they are too many. */
export type Spend = (bytes: number) => void;

/** Rows by rising tick, reaching back at least `span` ticks. */
export class History {
  /** The rows' words, one after another. */
  words = new Uint32Array(0);
  readonly ticks: number[] = [];
  /** For each row, the last tick at which the row before it was known to hold. */
  readonly since: number[] = [];
  /** Left empty if the layout has none, which spares each row a cache line. */
  readonly blobs: Blobs[] = [];
  /** The newest row. */
  last = -1;

  readonly #span: number;
  readonly #spend: Spend | undefined;
  #capacity = 0;
  #spent = 0;
  declare readonly layout: Layout;

  constructor(layout: Layout, span: number, spend?: Spend) {
    this.layout = layout;
    this.#span = span;
    this.#spend = spend;
  }

  /** Finds the last row that is not after a time, or else the oldest. */
  find(time: number): number {
    const { ticks, last } = this;
    // No earlier row can be the one, and with a change in every tick this is.
    let row = Math.max(Math.min(last - Math.ceil(ticks[last]! - time), last), 0) | 0;
    while (row < last && ticks[row + 1]! <= time) row++;
    return row;
  }

  read(row: number, into: Row): Row {
    const { width } = this.layout;
    for (let i = 0; i < width; i++) into.words[i] = this.words[row * width + i]!;
    if (this.layout.blobs) into.blobs = this.blobs[row]!;
    return into;
  }

  /** Makes the newest row that of a tick, as a copy of the one before, and gives where its words start. */
  open(tick: number, since: number): number {
    const { width } = this.layout;
    if (this.last < 0 || this.ticks[this.last]! < tick) {
      if (this.last + 1 === this.#capacity) this.#makeRoom(tick);
      const { words } = this;
      const row = ++this.last;
      for (let i = row * width; row && i < (row + 1) * width; i++) words[i] = words[i - width]!;
      this.ticks[row] = tick;
      this.since[row] = Math.min(since, tick - 1);
      if (this.layout.blobs) this.blobs[row] = row ? this.blobs[row - 1]! : noBlobs;
    }
    return this.last * width;
  }

  record(tick: number, row: Row): void {
    const start = this.open(tick, tick);
    this.words.set(row.words, start);
    if (this.layout.blobs) this.blobs[this.last] = row.blobs;
  }

  /** Counts what it holds afresh. */
  weigh(): void {
    let bytes = 512 + this.layout.root.type.nodes * 64 + this.#capacity * (this.layout.width * 4 + 24);
    for (let row = 0; this.layout.blobs && row <= this.last; row++) {
      const before = this.blobs[row - 1];
      if (before === this.blobs[row]) continue;
      for (const [i, blob] of this.blobs[row]!.entries()) bytes += blob && blob !== before?.[i] ? blob.bytes.length + 128 : 8;
    }
    this.charge(bytes);
  }

  charge(bytes: number): void {
    this.#spend?.(bytes - this.#spent);
    this.#spent = bytes;
  }

  /** Drops the rows that are too old, and grows if that frees less than a quarter. */
  #makeRoom(tick: number): void {
    const { width } = this.layout;
    const old = this.#capacity && this.find(tick - this.#span);
    this.words.copyWithin(0, old * width);
    for (const list of [this.ticks, this.since, this.blobs]) list.copyWithin(0, old);
    this.last -= old;
    if (old * 4 > this.#capacity) return;
    const { words } = this;
    this.#capacity = 2 * this.#capacity + 2;
    this.weigh();
    this.words = new Uint32Array(this.#capacity * width);
    this.words.set(words);
  }
}
