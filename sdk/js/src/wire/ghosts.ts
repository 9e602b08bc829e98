/** Applies the server's state to the slots, as packets come. What the game is shown of it is the world's affair. */

import { at, check, join, lowBits, mod, noBytes, type Reader, signed, unzigzag } from "./bits.js";
import { Budget, History } from "./history.js";
import { type Blob, type Node, sameBlob } from "./layout.js";
import type { Schema } from "./schema.js";
import { View } from "./type.js";

const slotCount = 65536;
const mostBlob = 1 << 20;
/** The entity whose components are the world-wide values. */
export const worldId = "0.1";

export enum Mode {
  Predicted = 1,
  Controlled = 2,
}

enum Operation {
  Delta,
  Skip,
  Rebase,
  Defer,
  Statement,
  End,
}

export class Ghost {
  mode = 0;
  view = View.Other;
  /** By rising component. The list is replaced, never changed. */
  components: readonly History[] = [];
  /** How many parts a delta covers. */
  parts = 0;
  /** The tick of the last statement that changed its mode, view or set of components. */
  shaped: number;
  /** Set once it has left its slot. */
  gone: { destroyed: boolean; lastEvent: number; confirmed: number } | undefined = undefined;
  /** Whether it is in `Ghosts.changed`. */
  changed = false;

  constructor(
    readonly id: string,
    readonly kind: string,
    readonly slot: number,
    readonly created: number,
  ) {
    this.shaped = created;
  }
}

export class Ghosts {
  /** The ticks that a delta may reach back. */
  readonly ring: number;
  readonly budget = new Budget();
  readonly byId = new Map<string, Ghost>();
  /** The newest tick at which all that is predicted was confirmed. */
  whole = -1;
  updates = 0;
  /** Hears of a ghost that has left its slot. */
  onRemove: (ghost: Ghost) => void = () => {};

  /** The ghosts that have changed since `takeChanged`, and perhaps some that have gone since. */
  private changed: Ghost[] = [];
  private readonly slots: (Ghost | undefined)[] = [];
  private readonly predicted = new Set<Ghost>();
  /** By slot, the tick as of which it is confirmed. The last stands for all further slots too. */
  private confirmed = new Float64Array(64).fill(-1);

  private newer = -1;
  private older = -1;
  private slope = 0;

  constructor(
    private readonly schema: Schema,
    public tick: number,
    tickRate: number,
    interval: number,
    private readonly onReport: (tick: number, arrived: number) => void,
  ) {
    this.ring = 2 ** Math.ceil(Math.log2(Math.max(16, tickRate, 4 * interval)));
  }

  inSlot(slot: number): Ghost | undefined {
    return this.slots[slot];
  }

  slotConfirmed(slot: number): number {
    return at(this.confirmed, Math.min(slot, this.confirmed.length - 1));
  }

  /** The last tick for which what the client has of a ghost is known to be the server's state. */
  knownThrough(ghost: Ghost): number {
    return ghost.gone ? ghost.gone.confirmed : at(this.confirmed, ghost.slot);
  }

  takeChanged(): Ghost[] {
    const { changed } = this;
    this.changed = [];
    for (const ghost of changed) ghost.changed = false;
    return changed;
  }

  /** Reads a packet's state, after the bit that announces it. */
  read(r: Reader): void {
    this.tick += mod(r.bits(16) - this.tick, 65536);
    if (r.bit()) this.onReport(this.tick + unzigzag(r.count(65535)), this.tick - r.count(65535) / 32);
    const group = r.count(slotCount);
    if (r.bit()) r.skip(20);
    this.readRemovals(r);
    this.readOperations(r);
    if (this.predicted.size < group) return;
    let confirmed = 0;
    for (const ghost of this.predicted) if (at(this.confirmed, ghost.slot) === this.tick) confirmed++;
    if (confirmed >= group) this.whole = this.tick;
  }

  readBulk(r: Reader): void {
    const tick = r.tick();
    const slot = r.count(slotCount - 1);
    this.tick = Math.max(this.tick, tick);
    this.reach(slot);
    if (this.readStatement(r, slot, tick, true)) this.confirmed[slot] = Math.max(at(this.confirmed, slot), tick);
  }

  /** Makes room to confirm a slot apart from those after it. */
  private reach(slot: number): void {
    const { length } = this.confirmed;
    if (slot < length - 1) return;
    check(slot < slotCount, "a slot is out of range");
    const grown = new Float64Array(Math.min(2 * slot + 2, slotCount + 1)).fill(at(this.confirmed, length - 1));
    grown.set(this.confirmed);
    this.confirmed = grown;
  }

  private readRemovals(r: Reader): void {
    for (let slot = 0; r.bit(); slot++) {
      const destroyed = r.bit() === 1;
      slot += r.count();
      const lastEvent = r.bit() ? r.count() * 2 ** 20 + r.bits(20) : 0;
      this.reach(slot);
      this.remove(this.slots[slot], destroyed, lastEvent);
      this.confirmed[slot] = this.tick;
    }
  }

  private remove(ghost: Ghost | undefined, destroyed = false, lastEvent = 0): void {
    if (!ghost) return;
    ghost.gone = { destroyed, lastEvent, confirmed: at(this.confirmed, ghost.slot) };
    this.slots[ghost.slot] = undefined;
    this.byId.delete(ghost.id);
    this.predicted.delete(ghost);
    for (const history of ghost.components) history.release();
    // Without this, a client that is never polled would keep every ghost that it ever had.
    if (this.changed.length > 2 * this.byId.size + 64) this.changed = this.changed.filter((other) => !other.gone);
    this.onRemove(ghost);
  }

  private readOperations(r: Reader): void {
    let rebased = false;
    let slot = r.count(slotCount);
    this.reach(slot - 1);
    for (;;) {
      const operation: Operation = r.zeros(Operation.End);
      if (operation === Operation.Delta) {
        const ghost = this.slots[slot];
        check(ghost && rebased, "a delta has nothing to build on");
        this.readDelta(r, ghost);
        this.confirmed[slot++] = this.tick;
      } else if (operation === Operation.Rebase) {
        const age = r.count(this.ring - 1) + 1;
        const gap = r.count(this.ring - age);
        this.newer = this.tick - age;
        this.older = this.newer - gap;
        this.slope = gap ? Math.floor((256 * age + (gap >> 1)) / gap) : 0;
        rebased = true;
      } else if (operation === Operation.Statement) {
        this.reach(slot);
        this.readStatement(r, slot, this.tick, false);
        this.confirmed[slot++] = this.tick;
      } else if (operation === Operation.End) {
        if (r.bit()) this.confirmed.fill(this.tick, slot);
        return;
      } else {
        const end = slot + r.count() + 1;
        this.reach(end - 1);
        if (operation === Operation.Skip) while (slot < end) this.confirmed[slot++] = this.tick;
        slot = end;
      }
    }
  }

  private touch(ghost: Ghost): void {
    this.updates++;
    if (ghost.changed) return;
    ghost.changed = true;
    this.changed.push(ghost);
  }

  /** Reports whether the statement was applied. */
  private readStatement(r: Reader, slot: number, tick: number, bulk: boolean): boolean {
    let ghost = this.slots[slot];
    if (r.bit()) {
      const id = r.id();
      const kind = at(this.schema.kinds, r.count(this.schema.kinds.length - 1));
      if (ghost?.id !== id) {
        const other = this.byId.get(id);
        if (bulk && other && other.created > tick) return false;
        this.remove(other);
        this.remove(ghost);
        ghost = new Ghost(id, kind, slot, tick);
        this.slots[slot] = ghost;
        this.byId.set(id, ghost);
      }
    }
    if (!ghost) {
      check(bulk, "a statement is for an empty slot");
      return false;
    }
    this.readShape(r, ghost, tick);
    const since = at(this.confirmed, slot);
    for (const history of ghost.components) {
      const { layout } = history;
      const start = history.open(this.tick, since);
      const blobs = layout.blobs ? [...history.blobsOf(0)] : undefined;
      for (const { first, end, blob } of at(layout.stated, ghost.view)) {
        if (!r.bit()) continue;
        for (let i = first; i < end; i++) history.words[start + i] = r.bits(at(layout.bits, i));
        if (blob && blobs) blobs[blob.offset] = newBlob(r.blob(blobLimit(blob)), blobs[blob.offset]);
      }
      if (blobs) history.setBlobs(blobs);
    }
    this.touch(ghost);
    return true;
  }

  private readShape(r: Reader, ghost: Ghost, tick: number): void {
    const mode = r.count(3);
    const view: View = r.count(View.Owner);
    const old = new Map(ghost.components.map((history) => [history.layout, history]));
    let index = -1;
    const components = Array.from({ length: r.count(this.schema.components.list.length) }, () => {
      index += r.count() + 1;
      const layout = this.schema.components.numbered(index);
      const history = old.get(layout) ?? new History(layout, this.ring, this.budget);
      old.delete(layout);
      return history;
    });
    for (const history of old.values()) history.release();
    const same = !old.size && components.length === ghost.components.length;
    if (!same || mode !== ghost.mode || view !== ghost.view) ghost.shaped = tick;
    if (!same) ghost.components = components;
    ghost.mode = mode;
    ghost.view = view;
    ghost.parts = components.reduce((sum, { layout }) => sum + at(layout.changing, view).length, 0);
    if (mode & Mode.Predicted) this.predicted.add(ghost);
    else this.predicted.delete(ghost);
  }

  private readDelta(r: Reader, ghost: Ghost): void {
    const { tick, slope } = this;
    const since = at(this.confirmed, ghost.slot);
    const single = ghost.parts === 1;
    let differs = false;
    for (const history of ghost.components) {
      const { bits, escapes, linear, changing } = history.layout;
      let start = -1;
      let newer = 0;
      let older = 0;
      let blobs: (Blob | undefined)[] | undefined;
      for (const { first, end, blob } of at(changing, ghost.view)) {
        if (!single && !r.bit()) continue;
        if (start < 0) {
          start = history.open(tick, since);
          newer = history.start(history.find(this.newer));
          older = slope ? history.start(history.find(this.older)) : newer;
        }
        const { words } = history;
        for (let i = first; i < end; i++) {
          const width = at(bits, i);
          const escapeAt = at(escapes, i);
          const zeros = r.zeros(escapeAt);
          let word: number;
          if (zeros === escapeAt) word = r.bits(width);
          else {
            word = at(words, newer + i);
            if (at(linear, i)) word += Math.floor((signed(word - at(words, older + i), width) * slope + 128) / 256);
            word = lowBits(word + unzigzag((1 << zeros) - 1 + r.bits(zeros)), width);
          }
          differs ||= word !== at(words, start + i);
          words[start + i] = word;
        }
        if (blob) {
          blobs ??= [...history.blobsOf(0)];
          const old = blobs[blob.offset];
          const base = history.blobsOf(history.find(this.newer))[blob.offset];
          blobs[blob.offset] = newBlob(readSplice(r, base?.bytes ?? noBytes, blobLimit(blob)), old);
          differs ||= blobs[blob.offset] !== old;
        }
      }
      if (blobs) history.setBlobs(blobs);
    }
    if (differs) this.touch(ghost);
  }
}

function blobLimit({ type }: Node): number {
  return type.entry ? mostBlob : Math.min(type.size, mostBlob);
}

/** Keeps the old blob if it is equal, with what it has been decoded to. */
function newBlob(bytes: Uint8Array, old: Blob | undefined): Blob | undefined {
  const blob = { bytes, bits: 0, value: undefined };
  return sameBlob(blob, old) ? old : blob;
}

function readSplice(r: Reader, base: Uint8Array, limit: number): Uint8Array {
  const head = r.count(base.length);
  const tail = r.count(base.length - head);
  return join([base.subarray(0, head), r.blob(limit - head - tail), base.subarray(base.length - tail)]);
}
