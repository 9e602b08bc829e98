/** Keeps the predicted entities ahead of the server, and replays them when its state differs. */

import { History } from "../wire/history.js";
import { copyRow, type Row, sameParts } from "../wire/layout.js";
import type { Cell, Shown } from "./entity.js";
import { byOrder, type Member, type Stepper } from "./stepper.js";
import type { World } from "./world.js";

export class Predictor {
  /** The tick that the predicted entities are at, and the newest that has ever run. */
  #tick = -1;
  #newest = -1;
  /** Whether there is a predicted state to step from. */
  #started = false;
  /** The most ticks that are replayed. */
  readonly #span: number;
  readonly #world: World;
  readonly #stepper: Stepper;
  readonly #tickRate: number;

  constructor(world: World, stepper: Stepper, tickRate: number) {
    this.#world = world;
    this.#stepper = stepper;
    this.#tickRate = tickRate;
    this.#span = 3 * world.ghosts.ring;
  }

  /** Lets the entities follow the server until `advance` is next called. */
  stop(): void {
    for (const entity of this.#stepper.members.keys()) release(entity);
    this.#stepper.members.clear();
    this.#started = false;
    this.#world.regrouped = true;
  }

  /** Takes the server's news, predicts up to a tick, and reports whether that took a correction. */
  advance(target: number): boolean {
    const { ghosts } = this.#world;
    if (target - this.#tick > Math.max(this.#tickRate / 2, 8)) this.stop();
    if (this.#world.regrouped) this.#regroup();
    const { members } = this.#stepper;
    if (!members.size) {
      this.#started = false;
      return false;
    }
    // With input delay, the server's state may be of ticks that have not run yet.
    if (this.#started) this.#runTo(Math.min(target, ghosts.tick));

    let wrong = false;
    let unfit = false;
    const together = ghosts.tick - ghosts.whole <= this.#tickRate / 2;
    for (const [entity, member] of members) {
      const known = ghosts.known(entity.ghost);
      const tick = together ? Math.min(Math.max(ghosts.whole, entity.ghost.shaped), known) : known;
      const reshaped = member.shaped !== entity.ghost.shaped;
      if (tick <= member.checked && !reshaped) continue;
      member.checked = Math.max(tick, member.checked);
      member.shaped = entity.ghost.shaped;
      if (reshaped || tick > this.#tick) unfit = true;
      if (tick <= this.#tick) wrong ||= entity.cells.some((cell) => this.#differs(cell, member.checked));
    }

    if (wrong || unfit) this.#replay(target);
    this.#runTo(target);
    return wrong;
  }

  #regroup(): void {
    const stepper = this.#stepper;
    const world = this.#world;
    const old = stepper.members;
    const fresh = (): Member => ({ base: Infinity, checked: -1, shaped: -1 });
    stepper.members = new Map([...world.group].sort(byOrder).map((entity) => [entity, old.get(entity) ?? fresh()]));
    for (const entity of old.keys()) if (!world.group.has(entity)) release(entity);
    world.regrouped = false;
  }

  /** The server's value of a tick. A large entity's is recorded under a later tick than its own, so is the newest row. */
  #truth({ history, layout, entity }: Cell, tick: number): Row {
    return history.read(tick >= this.#world.ghosts.known(entity.ghost) ? history.last : history.find(tick), layout.scratch);
  }

  #differs(cell: Cell, tick: number): boolean {
    const { predicted, layout } = cell;
    if (!predicted) return false;
    const guess = predicted.read(predicted.find(tick), layout.row());
    return !sameParts(layout.changing[cell.entity.audience]!, guess, this.#truth(cell, tick));
  }

  /** Puts the server's state in, and runs the ticks since again. */
  #replay(target: number): void {
    const world = this.#world;
    const drawn: [Cell, Row][] = [];
    const end = this.#started ? this.#tick : target;
    this.#started = true;
    let from = Infinity;
    for (const [entity, member] of this.#stepper.members) {
      member.base = member.checked;
      from = Math.min(from, member.base);
      entity.jumped = -1;
      for (const cell of entity.cells) {
        const { layout } = cell;
        if (layout.revision >= 0 || layout === world.schema.played) continue;
        if (!cell.predicted) cell.drawing = undefined;
        if (cell.drawing) drawn.push([cell, copyRow(cell, layout.row())]);
        cell.set(this.#truth(cell, member.base));
        cell.predicted = new History(layout, this.#span);
        cell.predicted.record(member.base, cell);
      }
    }
    this.#tick = Math.max(from, target - this.#span);
    this.#runTo(Math.min(end, target));
    for (const [cell, before] of drawn) cell.drawing?.correct(before, world.frame);
  }

  #runTo(target: number): void {
    this.#tick = Math.max(this.#tick, target - this.#span);
    while (this.#tick < target) {
      this.#tick++;
      this.#stepper.run(this.#tick, this.#tick <= this.#newest);
      this.#newest = Math.max(this.#newest, this.#tick);
    }
  }
}

function release(entity: Shown): void {
  entity.jumped = -1;
  for (const cell of entity.cells) {
    if (!cell.predicted) continue;
    cell.predicted = cell.drawing = undefined;
    cell.follow();
  }
}
