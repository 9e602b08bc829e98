/** Applies the server's state to the slots, as packets come. What the game is shown of it is the world's affair. */

import { check, join, lowBits, mod, noBytes, type Reader, signed, trailingZeros, unzigzag } from "./bits.js";
import { History, type Spend } from "./history.js";
import { sameBlob, withBlob } from "./layout.js";
import type { Schema } from "./schema.js";
import { View } from "./type.js";
import type { Welcome } from "./welcome.js";

enum Most {
  Slots = 65536,
  Blob = 1 << 20,
  Held = 256 << 20,
}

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
  declare shaped: number;
  /** Set once it has left its slot. */
  gone: { destroyed: boolean; lastEvent: number; confirmed: number } | undefined;
  /** Whether it is in `Ghosts.changed`. */
  changed = false;
  declare readonly id: string;
  declare readonly kind: string;
  declare readonly slot: number;
  declare readonly created: number;

  constructor(id: string, kind: string, slot: number, created: number) {
    this.id = id;
    this.kind = kind;
    this.slot = slot;
    this.created = created;
    this.shaped = created;
  }
}

export class Ghosts {
  /** The ticks that a delta may reach back. */
  declare readonly ring: number;

  readonly byId = new Map<string, Ghost>();
  /** The newest tick at which all that is predicted was confirmed. */
  whole = -1;
  declare tick: number;
  /** Hears of a ghost that has left its slot. */
  onRemove: (ghost: Ghost) => void = () => {};

  /** The ghosts that have changed since `takeChanged`, and perhaps some that have gone since. */
  #changed: Ghost[] = [];
  readonly slots: (Ghost | undefined)[] = [];
  readonly #predicted = new Set<Ghost>();
  /** By slot, the tick as of which it is confirmed. The last stands for all further slots too. */
  #confirmed = new Float64Array(64).fill(-1);

  #held = 0;

  #newer = -1;
  #older = -1;
  #slope = 0;
  readonly #schema: Schema;
  readonly #totals: { updates: number };
  readonly #onReport: (tick: number, arrived: number) => void;

  constructor(
    { schema, tick, tickRate, interval }: Welcome,
    totals: { updates: number },
    onReport: (tick: number, arrived: number) => void,
  ) {
    this.tick = tick;
    this.#schema = schema;
    this.#totals = totals;
    this.#onReport = onReport;
    this.ring = 2 ** Math.ceil(Math.log2(Math.max(16, tickRate, 4 * interval)));
  }

  /** Bounds what the server can make the client hold. */
  readonly spend: Spend = (bytes: number): void => {
    this.#held += bytes;
    check(this.#held < Most.Held, "the state takes over 256 MiB");
  };

  knownAt(slot: number): number {
    return this.#confirmed[Math.min(slot, this.#confirmed.length - 1)]!;
  }

  /** The last tick for which what the client has of a ghost is known to be the server's state. */
  known(ghost: Ghost): number {
    return ghost.gone ? ghost.gone.confirmed : this.#confirmed[ghost.slot]!;
  }

  takeChanged(): Ghost[] {
    const changed = this.#changed;
    this.#changed = [];
    for (const ghost of changed) ghost.changed = false;
    return changed;
  }

  /** Reads a packet's state, after the bit that announces it. */
  read(r: Reader): void {
    this.tick += mod(r.bits(16) - this.tick, 65536);
    if (r.bit()) this.#onReport(this.tick + unzigzag(r.count(65535)), this.tick - r.count(65535) / 32);
    const group = r.count(Most.Slots);
    if (r.bit()) r.skip(20);
    this.#readRemovals(r);
    this.#readOperations(r);
    if (this.#predicted.size < group) return;
    let confirmed = 0;
    for (const ghost of this.#predicted) if (this.#confirmed[ghost.slot]! === this.tick) confirmed++;
    if (confirmed >= group) this.whole = this.tick;
  }

  readBulk(r: Reader): void {
    const tick = r.tick();
    const slot = r.count(Most.Slots - 1);
    this.tick = Math.max(this.tick, tick);
    this.#reach(slot);
    if (this.#readStatement(r, slot, tick, true)) this.#confirmed[slot] = Math.max(this.#confirmed[slot]!, tick);
  }

  /** Makes room to confirm a slot apart from those after it. */
  #reach(slot: number): void {
    const { length } = this.#confirmed;
    if (slot < length - 1) return;
    check(slot < Most.Slots, "bad slot");
    const grown = new Float64Array(Math.min(2 * slot + 2, Most.Slots + 1)).fill(this.#confirmed[length - 1]!);
    grown.set(this.#confirmed);
    this.#confirmed = grown;
  }

  #readRemovals(r: Reader): void {
    for (let slot = 0; r.bit(); slot++) {
      const destroyed = !!r.bit();
      slot += r.count();
      const lastEvent = r.bit() ? r.count() * 2 ** 20 + r.bits(20) : 0;
      this.#reach(slot);
      this.#remove(this.slots[slot], destroyed, lastEvent);
      this.#confirmed[slot] = this.tick;
    }
  }

  #remove(ghost: Ghost | undefined, destroyed = false, lastEvent = 0): void {
    if (!ghost) return;
    ghost.gone = { destroyed, lastEvent, confirmed: this.#confirmed[ghost.slot]! };
    this.slots[ghost.slot] = undefined;
    this.byId.delete(ghost.id);
    this.#predicted.delete(ghost);
    for (const history of ghost.components) history.charge(0);
    // Without this, a client that is never polled would keep every ghost that it ever had.
    if (this.#changed.length > 2 * this.byId.size + 64) this.#changed = this.#changed.filter((other) => !other.gone);
    this.onRemove(ghost);
  }

  #readOperations(r: Reader): void {
    let rebased = false;
    let slot = r.count(Most.Slots);
    this.#reach(slot - 1);
    for (;;) {
      const operation: Operation = r.zeros(Operation.End);
      if (operation === Operation.Delta) {
        const ghost = this.slots[slot];
        check(ghost && rebased, "bad delta");
        this.#readDelta(r, ghost);
        this.#confirmed[slot++] = this.tick;
      } else if (operation === Operation.Rebase) {
        const age = r.count(this.ring - 1) + 1;
        const gap = r.count(this.ring - age);
        this.#newer = this.tick - age;
        this.#older = this.#newer - gap;
        this.#slope = gap ? Math.floor((256 * age + (gap >> 1)) / gap) : 0;
        rebased = true;
      } else if (operation === Operation.Statement) {
        this.#reach(slot);
        this.#readStatement(r, slot, this.tick, false);
        this.#confirmed[slot++] = this.tick;
      } else if (operation === Operation.End) {
        if (r.bit()) this.#confirmed.fill(this.tick, slot);
        return;
      } else {
        const end = slot + r.count() + 1;
        this.#reach(end - 1);
        if (operation === Operation.Skip) while (slot < end) this.#confirmed[slot++] = this.tick;
        slot = end;
      }
    }
  }

  #touch(ghost: Ghost): void {
    this.#totals.updates++;
    if (ghost.changed) return;
    ghost.changed = true;
    this.#changed.push(ghost);
  }

  /** Reports whether the statement was applied. */
  #readStatement(r: Reader, slot: number, tick: number, bulk: boolean): boolean {
    let ghost = this.slots[slot];
    if (r.bit()) {
      const id = r.id();
      const kind = this.#schema.kinds[r.count(this.#schema.kinds.length - 1)]!;
      if (ghost?.id !== id) {
        const other = this.byId.get(id);
        if (bulk && other && other.created > tick) return false;
        this.#remove(other);
        this.#remove(ghost);
        ghost = new Ghost(id, kind, slot, tick);
        this.slots[slot] = ghost;
        this.byId.set(id, ghost);
      }
    }
    if (!ghost) {
      check(bulk, "bad slot");
      return false;
    }
    this.#readShape(r, ghost, tick);
    const since = this.#confirmed[slot]!;
    for (const history of ghost.components) {
      const { layout } = history;
      const start = history.open(this.tick, since);
      for (const { first, end, blob } of layout.stated[ghost.view]!) {
        if (!r.bit()) continue;
        for (let i = first; i < end; i++) history.words[start + i] = r.bits(layout.bits[i]!);
        if (blob) setBlob(history, blob.offset, r.blob(Most.Blob));
      }
      history.weigh();
    }
    this.#touch(ghost);
    return true;
  }

  #readShape(r: Reader, ghost: Ghost, tick: number): void {
    const mode = r.count(3);
    const view: View = r.count(View.Owner);
    const old = new Map(ghost.components.map((history) => [history.layout, history]));
    let index = -1;
    const components = Array.from({ length: r.count(this.#schema.components.list.length) }, () => {
      index += r.count() + 1;
      const layout = this.#schema.components.numbered(index);
      const history = old.get(layout) ?? new History(layout, this.ring, this.spend);
      old.delete(layout);
      return history;
    });
    for (const history of old.values()) history.charge(0);
    const same = !old.size && components.length === ghost.components.length;
    if (!same || mode !== ghost.mode || view !== ghost.view) ghost.shaped = tick;
    if (!same) ghost.components = components;
    ghost.mode = mode;
    ghost.view = view;
    ghost.parts = components.reduce((sum, { layout }) => sum + layout.changing[view]!.length, 0);
    if (mode & Mode.Predicted) this.#predicted.add(ghost);
    else this.#predicted.delete(ghost);
  }

  #readDelta(r: Reader, ghost: Ghost): void {
    const { tick } = this;
    const slope = this.#slope;
    const since = this.#confirmed[ghost.slot]!;
    const single = ghost.parts === 1;
    let differs = false;
    for (const history of ghost.components) {
      const { bits, escapes, linear, changing, width } = history.layout;
      let start = -1;
      let base = 0;
      let newer = 0;
      let older = 0;

      for (const { first, end, blob } of changing[ghost.view]!) {
        if (!single && !r.bit()) continue;
        if (start < 0) {
          start = history.open(tick, since);
          base = history.find(this.#newer);
          newer = base * width;
          older = slope ? history.find(this.#older) * width : newer;
        }
        const { words } = history;
        for (let i = first; i < end; i++) {
          const size = bits[i]!;
          const escapeAt = escapes[i]!;
          // One look at the stream gives the code's zeros and, unless it is an escape, its at most nine further bits.
          const next = r.peek();
          const zeros = Math.min(trailingZeros(next), escapeAt);
          let word: number;
          if (zeros === escapeAt) {
            r.skip(zeros);
            word = r.bits(size);
          } else {
            r.skip(2 * zeros + 1);
            const mask = (1 << zeros) - 1;
            word = words[newer + i]!;
            if (linear[i]!) word += Math.floor((signed(word - words[older + i]!, size) * slope + 128) / 256);
            word = lowBits(word + unzigzag(((next >> (zeros + 1)) & mask) + mask), size);
          }
          differs ||= word !== words[start + i]!;
          words[start + i] = word;
        }
        if (blob && setBlob(history, blob.offset, readSplice(r, history.blobs[base]![blob.offset]?.bytes))) differs = true;
      }
      if (start >= 0 && history.layout.blobs) history.weigh();
    }
    if (differs) this.#touch(ghost);
  }
}

/** Puts a blob in the newest row, and reports whether it differs. An equal one stays, with what it was decoded to. */
function setBlob({ blobs, last }: History, index: number, bytes: Uint8Array): boolean {
  const blob = { bytes, bits: 0, value: undefined };
  if (sameBlob(blob, blobs[last]![index])) return false;
  blobs[last] = withBlob(blobs[last]!, index, blob);
  return true;
}

function readSplice(r: Reader, base = noBytes): Uint8Array {
  const head = r.count(base.length);
  const tail = r.count(base.length - head);
  return join([base.subarray(0, head), r.blob(Most.Blob - head - tail), base.subarray(base.length - tail)]);
}
