/** Decides which ghosts the game is shown, in what families, and tells it of changes. It changes only in a poll. */

import type { Departure, Fields } from "../api.js";
import type { Listeners } from "../listeners.js";
import { type Ghost, type Ghosts, Mode, worldId } from "../wire/ghosts.js";
import { copyRow, type Layout, type Row, sameParts } from "../wire/layout.js";
import type { Schema } from "../wire/schema.js";
import { type View, visible } from "../wire/type.js";
import type { Frame } from "./drawing.js";
import { type Cell, parentOf, Shown } from "./entity.js";

enum Most {
  /** Bounds a poll's search for loops in the hierarchy. Changes of parent beyond it wait for the next. */
  Ancestors = 1 << 20,
}

interface Before {
  value: Fields;
  row: Row;
  audience: View;
}

export class World {
  globals: Shown | undefined;
  controlled: Shown | undefined;
  /** The shown entities that the server wants predicted. `regrouped` says that it has changed. */
  readonly group = new Set<Shown>();
  regrouped = false;
  /** Whether the game predicts at all. */
  predicts = false;

  /** Ghosts that wait to appear, or for a new parent. */
  readonly #unplaced = new Set<Ghost>();
  /** Shown entities whose ghosts have gone. */
  readonly #leaving = new Set<Shown>();
  #changes = new Map<Shown, Map<Layout, Before | undefined>>();
  #ancestorsLeft = 0;
  readonly #listeners: Listeners;
  declare readonly schema: Schema;
  declare readonly ghosts: Ghosts;
  declare readonly frame: Frame;
  declare readonly entities: Map<string, Shown>;

  constructor(schema: Schema, ghosts: Ghosts, frame: Frame, entities: Map<string, Shown>, listeners: Listeners) {
    this.schema = schema;
    this.ghosts = ghosts;
    this.frame = frame;
    this.entities = entities;
    this.#listeners = listeners;
    ghosts.onRemove = (ghost: Ghost): void => {
      const entity = this.shown(ghost);
      this.#unplaced.delete(ghost);
      if (entity && entity !== this.globals) this.#leaving.add(entity);
    };
  }

  shown(ghost: Ghost): Shown | undefined {
    const entity = ghost.id === worldId ? this.globals : this.entities.get(ghost.id);
    return entity?.ghost === ghost ? entity : undefined;
  }

  all(names: readonly string[]): Shown[] {
    const layouts = names.map((name) => this.schema.components.named(name));
    const found: Shown[] = [];
    for (const entity of this.entities.values()) {
      let has = 0;
      while (has < layouts.length && entity.cell(layouts[has]!)) has++;
      if (has === layouts.length) found.push(entity);
    }
    return found;
  }

  constant(table: string, name: string): unknown {
    const { ids, values } = this.schema.table(this.schema.constants.named(table).name);
    return values[ids.get(name) ?? 0];
  }

  /** Takes all new state, and runs appearances. */
  update(): void {
    for (const entity of this.#leaving) {
      if (this.shown(entity.ghost)) entity.refresh();
      this.#enrol(entity, 0);
    }
    for (const entity of this.#leaving) if (this.ghosts.byId.has(entity.id)) this.#hide(entity);
    for (const ghost of this.ghosts.takeChanged()) {
      if (ghost.gone) continue;
      let entity = this.shown(ghost);
      if (entity) entity.refresh();
      else if (ghost.id === worldId) {
        if (this.globals) this.#enrol(this.globals, 0);
        entity = this.globals = new Shown(this, ghost);
      }
      if (entity) this.#enrol(entity, ghost.mode);
      if (ghost.id !== worldId && (!entity || entity.wanted !== (entity.parent?.id ?? ""))) this.#unplaced.add(ghost);
    }
    if (this.#unplaced.size) for (const entity of this.#place()) this.#listeners.hooks.emit("appear", entity);
  }

  #enrol(entity: Shown, mode: number): void {
    if (mode & Mode.Controlled) this.controlled = entity;
    else if (this.controlled === entity) this.controlled = undefined;
    const predicted = (mode & Mode.Predicted) !== 0;
    if (predicted === this.group.has(entity)) return;
    if (predicted) this.group.add(entity);
    else this.group.delete(entity);
    this.regrouped = true;
  }

  /** Shows or moves each ghost whose parent is there, and returns those that have appeared, parents first. */
  #place(): Shown[] {
    const appeared: Shown[] = [];
    const waiting = new Map<string, Ghost[]>();
    // A move that would make a loop may be fine once the others have been made.
    const queue = [...this.#unplaced, ...this.#unplaced];
    this.#ancestorsLeft = Most.Ancestors;
    for (const ghost of queue) {
      if (!this.#unplaced.has(ghost)) continue;
      const wanted = parentOf(ghost);
      const parent = this.entities.get(wanted);
      let entity = this.shown(ghost);
      if (wanted && !parent) {
        if (!waiting.get(wanted)?.push(ghost)) waiting.set(wanted, [ghost]);
        continue;
      }
      if (entity && this.#isBelow(parent, entity)) continue;
      if (!entity) {
        entity = new Shown(this, ghost);
        this.entities.set(ghost.id, entity);
        this.#enrol(entity, ghost.mode);
        appeared.push(entity);
        for (const child of waiting.get(ghost.id) ?? []) queue.push(child);
      }
      entity.moveTo(parent);
      this.#unplaced.delete(ghost);
    }
    return appeared;
  }

  #isBelow(entity: Shown | undefined, other: Shown): boolean {
    if (!other.children.size) return entity === other;
    for (let above = entity; above; above = above.parent) if (above === other || --this.#ancestorsLeft < 0) return true;
    return false;
  }

  /** Keeps a component's value from before this poll's changes, if the game wants to hear of them. */
  noteChange(cell: Cell, added = false): void {
    const { entity, layout } = cell;
    if (!this.#listeners.changes.has(layout.name) || entity.born === this.frame.number || entity.id === worldId) return;
    const noted = this.#changes.get(entity) ?? new Map<Layout, Before | undefined>();
    this.#changes.set(entity, noted);
    if (noted.has(layout)) return;
    noted.set(layout, added ? undefined : { value: cell.value, row: copyRow(cell, layout.row()), audience: entity.audience });
  }

  emitChanges(): void {
    const changes = this.#changes;
    if (changes.size) this.#changes = new Map();
    for (const [entity, noted] of changes) {
      if (!this.shown(entity.ghost)) continue;
      for (const [layout, before] of noted) {
        const cell = entity.cell(layout);
        if (before && cell ? !looksSame(before, cell) : before || cell) {
          this.#listeners.changes.emit(layout.name, entity, before?.value, cell?.value);
        }
      }
    }
  }

  /** Lets removed entities disappear, but for those that messages beyond `handled` are about, and their ancestors. */
  emitDepartures(handled: number): void {
    if (!this.#leaving.size) return;
    const held = new Set<Shown>();
    for (const entity of this.#leaving) {
      if ((entity.ghost.gone?.lastEvent ?? 0) <= handled) continue;
      for (let above: Shown | undefined = entity; above && !held.has(above); above = above.parent) held.add(above);
    }
    for (const entity of this.#leaving) if (!held.has(entity)) this.#hide(entity);
  }

  /** Makes everything disappear. */
  clear(): void {
    for (const entity of this.entities.values()) if (!entity.parent) this.#hide(entity, "disconnected");
    this.globals = undefined;
  }

  #hide(root: Shown, why?: Departure): void {
    const family = [root];
    for (const entity of family) for (const child of entity.children) family.push(child);
    for (const entity of family.reverse()) {
      const { ghost } = entity;
      this.#listeners.hooks.emit("disappear", entity, why ?? (ghost.gone?.destroyed ? "destroyed" : "out of scope"));
      entity.moveTo(undefined);
      this.entities.delete(entity.id);
      this.#leaving.delete(entity);
      this.#enrol(entity, 0);
      if (!ghost.gone) this.#unplaced.add(ghost);
    }
  }
}

function looksSame({ audience, row }: Before, cell: Cell): boolean {
  const { leaves, stated } = cell.layout;
  const sameFields = leaves.every(({ flags }) => visible(flags, audience) === visible(flags, cell.entity.audience));
  return sameFields && sameParts(stated[audience]!, row, cell);
}
