/** Runs the game's rules for one tick, and rounds what they changed. */

import type { AnyGame, Entity, Fields, Values } from "../api.js";
import type { Inputs } from "../input.js";
import { report } from "../listeners.js";
import type { Random, Rules, Tick } from "../step.js";
import { decode } from "../wire/decode.js";
import { encode } from "../wire/encode.js";
import { copyRow } from "../wire/layout.js";
import type { Welcome } from "../wire/welcome.js";
import type { Cell, Shown } from "./entity.js";
import { stepRandom } from "./random.js";
import type { World } from "./world.js";

/** How a predicted entity stands to the server's state. */
export interface Member {
  /** The tick whose state was last put in. Only later steps change it. */
  base: number;
  /** The newest tick whose state has been compared. */
  checked: number;
  /** The ghost's `shaped` as last seen. */
  shaped: number;
}

export const byOrder = (a: Shown, b: Shown): number => a.order - b.order;

export class Stepper implements Tick {
  number = 0;
  replaying = false;
  declare readonly dt: number;
  /** In the order of their ids. */
  members = new Map<Shown, Member>();

  readonly #edited: Cell[] = [];
  readonly #draws = new Map<string, number>();
  #lastError = "";
  readonly #world: World;
  readonly #inputs: Inputs | undefined;
  readonly #rules: Rules;
  readonly #welcome: Welcome;

  constructor(world: World, inputs: Inputs | undefined, rules: Rules, welcome: Welcome) {
    this.#world = world;
    this.#inputs = inputs;
    this.#rules = rules;
    this.#welcome = welcome;
    this.dt = Math.fround(1 / welcome.tickRate);
  }

  get entities(): ReadonlyMap<string, Entity> {
    return this.#world.entities;
  }

  get globals(): Values<AnyGame> {
    return this.#world.globals as Shown;
  }

  all<Has extends string>(...components: Has[]): Iterable<Entity<AnyGame, Has>> {
    return this.#world.all(components).sort(byOrder) as Iterable<Entity> as Iterable<Entity<AnyGame, Has>>;
  }

  constant(table: string, name: string): Fields | undefined {
    return this.#world.constant(table, name) as Fields | undefined;
  }

  edit(entity: Entity, component: string): Fields | undefined {
    const cell = (entity as Shown).cell(this.#world.schema.components.named(component));
    if (!cell || cell.draft) return cell?.draft;
    const copy = decode(cell.layout, cell, cell.entity.audience, false);
    if (cell.predicted && this.#moves(cell.entity)) {
      cell.draft = copy;
      cell.entity.stale = true;
      this.#edited.push(cell);
    }
    return copy;
  }

  *editAll(component: string): Iterable<[Entity, Fields]> {
    const layout = this.#world.schema.components.named(component);
    for (const entity of this.members.keys()) {
      if (entity === this.#world.globals || !entity.cell(layout)?.predicted || !this.#moves(entity)) continue;
      yield [entity, this.edit(entity, component) as Fields];
    }
  }

  editGlobal(component: string): Fields | undefined {
    return this.edit(this.#world.globals as Shown, component);
  }

  teleport(entity: Entity): void {
    if (this.#moves(entity as Shown)) (entity as Shown).jumped = this.number;
  }

  rand(entity?: Entity): Random {
    const id = entity?.id ?? "";
    const earlier = this.#draws.get(id) ?? 0;
    this.#draws.set(id, earlier + 1);
    return stepRandom(this.#welcome.seed, this.number, id, earlier);
  }

  #moves(entity: Shown): boolean {
    return (this.members.get(entity)?.base ?? Infinity) < this.number;
  }

  run(tick: number, replaying: boolean): void {
    this.number = tick;
    this.replaying = replaying;
    this.#draws.clear();
    try {
      if (this.#rules.step) this.#runInputs();
      this.#rules.stepWorld?.(this);
      for (const cell of this.#edited) {
        const { layout } = cell;
        cell.set(encode(layout, cell.draft, copyRow(cell, layout.scratch), cell.entity.audience));
        cell.predicted?.record(tick, cell);
      }
    } catch (error) {
      // The same mistake is likely in every tick, and once is enough to hear of it.
      if (String(error) !== this.#lastError) report(error);
      this.#lastError = String(error);
    }
    for (const cell of this.#edited.splice(0)) {
      cell.draft = undefined;
      cell.entity.stale = true;
    }
  }

  #runInputs(): void {
    const world = this.#world;
    const inputs = this.#inputs;
    for (const entity of this.members.keys()) {
      if (!this.#moves(entity)) continue;
      const input = entity === world.controlled ? inputs?.at(this.number) : this.#playedBy(entity);
      if (input) this.#rules.step?.(this, entity, input);
    }
  }

  /** Guesses another player's input from the last that was broadcast. */
  #playedBy(entity: Shown): Fields | undefined {
    const { schema, ghosts } = this.#world;
    const played = schema.played && entity.cell(schema.played)?.value;
    if (!played) return undefined;
    const age = Number(played.Age) + this.number - ghosts.known(entity.ghost);
    return this.#inputs?.guess(played.Input as Fields, Math.max(age, 1));
  }
}
