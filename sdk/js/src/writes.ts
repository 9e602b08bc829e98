/** Sends an owner's newest value of each component until it is delivered. */

import { Writer } from "./wire/bits.js";
import { amend, writeLeaves } from "./wire/encode.js";
import { copyOwned, copyRow } from "./wire/layout.js";
import type { Verdict } from "./wire/link.js";
import { Flag } from "./wire/type.js";
import type { Cell } from "./world/entity.js";

export class Writes {
  readonly #due = new Set<Cell>();
  #inFlight = 0;

  get waiting(): boolean {
    return this.#due.size > 0;
  }

  get drained(): boolean {
    return !this.#due.size && !this.#inFlight;
  }

  set(cell: Cell, changes: object): void {
    const { layout, entity } = cell;
    if (!entity.owned) throw new Error(`the player does not own ${entity.id}`);
    const [after, changed] = amend(layout, cell.value, changes, (flags) => flags & Flag.FromOwner, "written");
    if (!changed.length) return;
    after.words[layout.revision] = cell.words[layout.revision]!;
    cell.written = after;
    cell.set(copyOwned(layout, after, copyRow(cell, layout.scratch)));
    entity.drawnIn = -1;
    this.#due.add(cell);
  }

  /** Writes the writes' share of a payload, up to the position `end`. */
  write(w: Writer, end: number, verdicts: Verdict[]): void {
    for (const cell of this.#due) {
      const { layout, entity, written } = cell;
      if (written && !entity.ghost.gone) {
        const owned = layout.ordered.filter((leaf) => leaf.flags & Flag.FromOwner);
        const next = new Writer().bit(1).id(entity.id).count(layout.index).bits(written.words[layout.revision]!, 16);
        next.blob(writeLeaves(new Writer(), layout, owned, written).bytes());
        if (w.position + next.position >= end) break;
        w.add(next);
        this.#inFlight++;
        verdicts.push((delivered) => {
          this.#inFlight--;
          if (!delivered) this.#due.add(cell);
        });
      }
      this.#due.delete(cell);
    }
    w.bit(0);
  }
}
