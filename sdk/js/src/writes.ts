/** Sends an owner's newest value of each component until it is delivered. */

import { at, Writer } from "./wire/bits.js";
import { encode, writeLeaves } from "./wire/encode.js";
import { changedLeaves, copyOwned, copyRow, pathOf } from "./wire/layout.js";
import type { Verdict } from "./wire/link.js";
import { Flag } from "./wire/type.js";
import type { Cell } from "./world/entity.js";

export class Writes {
  private readonly due = new Set<Cell>();
  private inFlight = 0;

  get waiting(): boolean {
    return this.due.size > 0;
  }

  get drained(): boolean {
    return !this.due.size && !this.inFlight;
  }

  set(cell: Cell, changes: object): void {
    const { layout, entity } = cell;
    if (!entity.owned) throw new Error(`the player does not own ${entity.id}`);
    const before = encode(layout, cell.value);
    const after = encode(layout, { ...cell.value, ...changes }, copyRow(before, layout.row()));
    const changed = changedLeaves(layout, before, after);
    const foreign = changed.find((leaf) => !(leaf.flags & Flag.FromOwner));
    if (foreign || layout.revision < 0) throw new Error(`${pathOf(layout, foreign)} is not tagged from=owner`);
    if (!changed.length) return;
    after.words[layout.revision] = at(cell.words, layout.revision);
    cell.written = after;
    const shown = copyRow(cell, layout.scratch);
    copyOwned(layout, after, shown);
    cell.set(shown);
    entity.redraw();
    this.due.add(cell);
  }

  /** Writes the writes' share of a payload, up to the position `end`. */
  write(w: Writer, end: number): Verdict | undefined {
    const sent: Cell[] = [];
    for (const cell of this.due) {
      const { layout, entity, written } = cell;
      if (written && !entity.ghost.gone) {
        const owned = layout.ordered.filter((leaf) => leaf.flags & Flag.FromOwner);
        const before = w.position;
        w.bit(1).id(entity.id).count(layout.index).bits(at(written.words, layout.revision), 16);
        w.blob(writeLeaves(new Writer(), layout, owned, written).bytes());
        if (w.position >= end) {
          w.position = before;
          break;
        }
        sent.push(cell);
      }
      this.due.delete(cell);
    }
    w.bit(0);
    if (!sent.length) return undefined;
    this.inFlight++;
    return (delivered: boolean): void => {
      this.inFlight--;
      if (!delivered) for (const cell of sent) this.due.add(cell);
    };
  }
}
