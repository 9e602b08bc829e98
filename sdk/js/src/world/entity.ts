/** An entity as the game is shown it. Objects are made from its words only when they are read. */

import type { AnyGame, Components, Entity, Fields } from "../api.js";
import { splitId } from "../wire/bits.js";
import { decode, idAt } from "../wire/decode.js";
import { type Ghost, Mode } from "../wire/ghosts.js";
import type { History } from "../wire/history.js";
import { type Blobs, copyOwned, copyRow, type Layout, noBlobs, type Row, sameParts } from "../wire/layout.js";
import { Builtin } from "../wire/schema.js";
import { View } from "../wire/type.js";
import { Drawing } from "./drawing.js";
import type { World } from "./world.js";

const noChildren: ReadonlySet<Shown> = new Set();

/** One component of a shown entity. Its row is what `state` has. */
export class Cell implements Row {
  declare readonly layout: Layout;
  declare readonly words: Uint32Array;
  blobs: Blobs = noBlobs;
  /** Rises with each change of the row. */
  version = 0;
  /** What the steps have made of it, while it is predicted. */
  predicted: History | undefined;
  /** The object that the current step is editing. */
  draft: Fields | undefined;
  /** The owner's last write, with the revision that it was made under. */
  written: Row | undefined;
  drawing: Drawing | undefined;
  #decoded: Fields | undefined;
  declare readonly entity: Shown;
  declare readonly history: History;

  constructor(entity: Shown, history: History) {
    this.entity = entity;
    this.history = history;
    this.layout = history.layout;
    this.words = new Uint32Array(this.layout.width);
    history.read(history.last, this);
  }

  get value(): Fields {
    this.#decoded ??= decode(this.layout, this, this.entity.audience);
    return this.#decoded;
  }

  set(row: Row): void {
    const { entity, layout } = this;
    if (!sameParts(layout.stated[entity.audience]!, this, row)) {
      entity.world.noteChange(this);
      this.forget();
    }
    copyRow(row, this);
  }

  /** Takes the server's newest value, under the owner's own writes while those stand. */
  follow(): void {
    const { layout, written } = this;
    const row = this.history.read(this.history.last, layout.scratch);
    if (written && this.entity.owned && written.words[layout.revision] === row.words[layout.revision]) {
      copyOwned(layout, written, row);
    } else {
      this.written = undefined;
    }
    this.set(row);
  }

  forget(): void {
    this.#decoded = undefined;
    this.version++;
    this.entity.stale = true;
  }
}

export class Shown implements Entity {
  declare readonly id: string;
  declare readonly kind: string;
  /** Sorts entities as the server's loops do. */
  declare readonly order: number;
  parent: Shown | undefined;
  children = noChildren;

  /** The components that the game sees. */
  cells: readonly Cell[] = [];
  declare audience: View;
  /** The parent that the server has given it. */
  wanted = "";
  /** No view blends with a tick before this, when its values meant something else. */
  floor = 0;
  /** The last tick in which a step teleported it. */
  jumped = -1;
  /** Whether `state` must be brought up to date. */
  stale = true;
  /** The poll in which it appeared. */
  declare readonly born: number;

  #components: readonly History[] = [];
  #teleported: History | undefined;
  #states: Record<string, Fields> = {};
  #views: Record<string, Fields> = {};
  /** The frame that `view` is of. */
  drawnIn = -1;
  declare readonly world: World;
  declare readonly ghost: Ghost;

  constructor(world: World, ghost: Ghost) {
    this.world = world;
    this.ghost = ghost;
    const [index, generation] = splitId(ghost.id);
    this.id = ghost.id;
    this.kind = ghost.kind;
    this.order = index * 2 ** 24 + generation;
    this.audience = ghost.view;
    this.born = world.frame.number;
    this.refresh();
  }

  get owned(): boolean {
    return this.audience === View.Owner;
  }

  get friendly(): boolean {
    return this.audience !== View.Other;
  }

  get predicted(): boolean {
    return this.world.predicts && (this.ghost.mode & Mode.Predicted) !== 0;
  }

  get state(): Components<AnyGame> {
    if (this.stale) for (const cell of this.cells) this.#states[cell.layout.name] = cell.draft ?? cell.value;
    this.stale = false;
    return this.#states;
  }

  get view(): Components<AnyGame> {
    const { frame } = this.world;
    if (this.drawnIn === frame.number) return this.#views;
    this.drawnIn = frame.viewedIn = frame.number;
    for (const cell of this.cells) {
      if (cell.predicted || frame.interpolates) cell.drawing ??= new Drawing(cell);
      else cell.drawing = undefined;
      this.#views[cell.layout.name] = cell.drawing ? cell.drawing.draw(frame) : cell.value;
    }
    return this.#views;
  }

  cell(layout: Layout): Cell | undefined {
    for (const cell of this.cells) if (cell.layout === layout) return cell;
    return undefined;
  }

  /** The low bits of the last tick, up to `tick`, in which the server teleported it. */
  lastJump(tick = Infinity): number {
    const teleported = this.#teleported;
    return teleported ? teleported.words[teleported.find(tick)]! : NaN;
  }

  /** Reports whether it jumped after one tick and by another. */
  jumpsWithin(after: number, by: number): boolean {
    if (this.jumped > after && this.jumped <= by) return true;
    return this.#teleported !== undefined && (by - this.lastJump(by)) >>> 0 < by - after;
  }

  /** Takes what the ghost has now. */
  refresh(): void {
    const { ghost } = this;
    const wanted = parentOf(ghost);
    if (wanted !== this.wanted || ghost.view !== this.audience) {
      for (const cell of this.cells) {
        this.world.noteChange(cell);
        this.floor = Math.max(this.floor, cell.history.ticks[cell.history.last]!);
        cell.drawing = undefined;
        cell.forget();
      }
      this.wanted = wanted;
      this.audience = ghost.view;
    }
    if (ghost.components !== this.#components) this.#reshape();
    for (const cell of this.cells) if (!cell.predicted) cell.follow();
  }

  #reshape(): void {
    const old = new Map(this.cells.map((cell) => [cell.history, cell]));
    const cells: Cell[] = [];
    this.#components = this.ghost.components;
    this.#teleported = undefined;
    for (const history of this.#components) {
      if (history.layout.index === Builtin.Teleported) this.#teleported = history;
      if (history.layout.index > Builtin.Teleported) cells.push(old.get(history) ?? new Cell(this, history));
    }
    for (const cell of this.cells) if (!cells.includes(cell)) this.world.noteChange(cell);
    for (const cell of cells) if (!old.has(cell.history)) this.world.noteChange(cell, true);
    this.cells = cells;
    this.#states = {};
    this.#views = {};
    this.stale = true;
  }

  moveTo(parent: Shown | undefined): void {
    if (this.parent) (this.parent.children as Set<Shown>).delete(this);
    this.parent = parent;
    if (!parent) return;
    if (parent.children === noChildren) parent.children = new Set();
    (parent.children as Set<Shown>).add(this);
  }
}

export function parentOf({ components }: Ghost): string {
  const first = components[0];
  return first?.layout.index === Builtin.ChildOf ? idAt(first.words, first.last * 2) : "";
}
