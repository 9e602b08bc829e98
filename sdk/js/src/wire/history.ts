/** A component's recent values. */

import { at, check } from "./bits.js";
import { type Blobs, type Layout, noBlobs, type Row } from "./layout.js";

/** Counts roughly the bytes that the server has made the client hold, so that it cannot make it hold any amount. */
export class Budget {
  private left = 512 << 20;

  spend(bytes: number): void {
    this.left -= bytes;
    check(this.left >= 0, "the server's state takes over 512 MiB");
  }
}

/** Rows by rising tick, in a ring that grows to hold `span` ticks. Rows are named by their age: 0 is the newest. */
export class History {
  count = 0;
  words: Uint32Array;
  /** For each row, its tick, and the last tick at which the row before it was known to hold. */
  private times: Float64Array;
  private blobs: Blobs[] = [];
  private capacity = 2;
  private head = 0;
  private spent = 0;

  constructor(
    readonly layout: Layout,
    private readonly span: number,
    private readonly budget?: Budget,
  ) {
    this.spend(512 + layout.root.type.nodes * 64);
    this.words = new Uint32Array(2 * layout.width);
    this.times = new Float64Array(4);
  }

  private place(age: number): number {
    const place = this.head - age;
    return place < 0 ? place + this.capacity : place;
  }

  tick(age: number): number {
    return at(this.times, 2 * this.place(age));
  }

  since(age: number): number {
    return at(this.times, 2 * this.place(age) + 1);
  }

  /** Where a row starts in `words`. */
  start(age: number): number {
    return this.place(age) * this.layout.width;
  }

  blobsOf(age: number): Blobs {
    return this.layout.blobs ? (this.blobs[this.place(age)] ?? noBlobs) : noBlobs;
  }

  /** Finds the last row that is not after a time, or else the oldest. */
  find(time: number): number {
    // No row can be older than this, and with a change in every tick it is the one.
    let age = Math.max(Math.min(Math.ceil(this.tick(0) - time), this.count - 1), 0) | 0;
    while (age > 0 && this.tick(age - 1) <= time) age--;
    return age;
  }

  read(age: number, row: Row): Row {
    const { words } = this;
    const { width } = this.layout;
    const start = this.start(age);
    for (let i = 0; i < width; i++) row.words[i] = at(words, start + i);
    row.blobs = this.blobsOf(age);
    return row;
  }

  /** Gives where the words of a tick's row start, first adding one like the newest if there is none. */
  open(tick: number, since: number): number {
    if (this.count && this.tick(0) >= tick) return this.start(0);
    while (this.count > 1 && this.tick(this.count - 2) <= tick - this.span) this.dropOldest();
    if (this.count === this.capacity) this.grow();
    const { words } = this;
    const { width } = this.layout;
    const from = this.start(0);
    const blobs = this.blobsOf(0);
    this.head = this.head + 1 === this.capacity ? 0 : this.head + 1;
    this.count++;
    const start = this.head * width;
    for (let i = 0; i < width; i++) words[start + i] = at(words, from + i);
    if (this.layout.blobs) this.blobs[this.head] = blobs;
    this.times[2 * this.head] = tick;
    this.times[2 * this.head + 1] = Math.min(since, tick - 1);
    return start;
  }

  /** Replaces the newest row's blobs. */
  setBlobs(blobs: Blobs): void {
    const before = this.count > 1 ? this.blobsOf(1) : noBlobs;
    this.spend(weigh(blobs, before) - weigh(this.blobsOf(0), before));
    this.blobs[this.head] = blobs;
  }

  record(tick: number, row: Row): void {
    const start = this.open(tick, tick - 1);
    this.words.set(row.words, start);
    if (this.layout.blobs) this.setBlobs(row.blobs);
  }

  /** Returns what it has spent to the budget. It can still be read. */
  release(): void {
    this.spend(-this.spent);
  }

  private spend(bytes: number): void {
    this.spent += bytes;
    this.budget?.spend(bytes);
  }

  private dropOldest(): void {
    const oldest = --this.count;
    if (!this.layout.blobs) return;
    const [blobs, next] = [this.blobsOf(oldest), this.blobsOf(oldest - 1)];
    this.spend(weigh(next, noBlobs) - weigh(next, blobs) - weigh(blobs, noBlobs));
    this.blobs[this.place(oldest)] = noBlobs;
  }

  private grow(): void {
    const { width } = this.layout;
    const capacity = Math.min(this.capacity * 4, this.span + 2);
    this.spend((capacity - this.capacity) * (width * 4 + 16));
    const words = new Uint32Array(capacity * width);
    const times = new Float64Array(capacity * 2);
    const blobs: Blobs[] = [];
    for (let place = 0; place < this.count; place++) {
      const age = this.count - 1 - place;
      const start = this.start(age);
      for (let i = 0; i < width; i++) words[place * width + i] = at(this.words, start + i);
      times[2 * place] = this.tick(age);
      times[2 * place + 1] = this.since(age);
      if (this.layout.blobs) blobs[place] = this.blobsOf(age);
    }
    this.words = words;
    this.times = times;
    this.blobs = blobs;
    this.capacity = capacity;
    this.head = this.count - 1;
  }
}

/** The bytes that a row's blobs take beyond those that it shares with the row before. */
function weigh(blobs: Blobs, before: Blobs): number {
  if (blobs === before) return 0;
  return blobs.reduce((sum, blob, i) => sum + (blob && blob !== before[i] ? blob.bytes.length + 128 : 0), blobs.length * 8);
}
