/** Keeps the predicted entities ahead of the server, and replays them when its state differs. */

import { at } from "../wire/bits.js";
import { History } from "../wire/history.js";
import { copyRow, type Row, sameParts } from "../wire/layout.js";
import type { Cell, Shown } from "./entity.js";
import { byOrder, type Member, type Stepper } from "./stepper.js";
import type { World } from "./world.js";

export class Predictor {
  corrections = 0;
  /** The tick that the predicted entities are at, and the newest that has ever run. */
  private tick = -1;
  private newest = -1;
  /** The most ticks that are replayed. */
  private readonly span: number;

  constructor(
    private readonly world: World,
    private readonly stepper: Stepper,
    private readonly tickRate: number,
  ) {
    this.span = 3 * world.ghosts.ring;
  }

  /** Lets the entities follow the server until `advance` is next called. */
  stop(): void {
    for (const entity of this.stepper.members.keys()) release(entity);
    this.stepper.members.clear();
    this.world.regrouped = true;
  }

  /** Takes the server's news, and predicts up to a tick. */
  advance(target: number): void {
    const { ghosts } = this.world;
    if (target - this.tick > Math.max(this.tickRate / 2, 8)) this.stop();
    if (this.world.regrouped) this.regroup();
    const { members } = this.stepper;
    if (!members.size) {
      this.tick = target;
      return;
    }
    // With input delay, the server's state may be of ticks that have not run yet.
    this.runTo(Math.min(target, ghosts.tick));

    let wrong = false;
    let unfit = false;
    const together = ghosts.tick - ghosts.whole <= this.tickRate / 2;
    for (const [entity, member] of members) {
      const known = ghosts.knownThrough(entity.ghost);
      const tick = together ? Math.min(Math.max(ghosts.whole, entity.ghost.shaped), known) : known;
      const reshaped = member.shaped !== entity.ghost.shaped;
      if (tick <= member.checked && !reshaped) continue;
      member.checked = Math.max(tick, member.checked);
      member.shaped = entity.ghost.shaped;
      if (reshaped || tick > this.tick) unfit = true;
      if (tick <= this.tick) wrong ||= entity.cells.some((cell) => this.differs(cell, member.checked));
    }
    if (wrong) this.corrections++;
    if (wrong || unfit) this.replay(target);
    this.runTo(target);
  }

  private regroup(): void {
    const { stepper, world } = this;
    const old = stepper.members;
    const fresh = (): Member => ({ base: Infinity, checked: -1, shaped: -1 });
    stepper.members = new Map([...world.group].sort(byOrder).map((entity) => [entity, old.get(entity) ?? fresh()]));
    for (const entity of old.keys()) if (!world.group.has(entity)) release(entity);
    world.regrouped = false;
  }

  /** The server's value of a tick. A large entity's is recorded under a later tick than its own, so is the newest row. */
  private truth({ history, layout, entity }: Cell, tick: number): Row {
    return history.read(tick >= this.world.ghosts.knownThrough(entity.ghost) ? 0 : history.find(tick), layout.scratch);
  }

  private differs(cell: Cell, tick: number): boolean {
    const { predicted, layout } = cell;
    if (!predicted) return false;
    const guess = predicted.read(predicted.find(tick), layout.row());
    return !sameParts(at(layout.changing, cell.entity.audience), guess, this.truth(cell, tick));
  }

  /** Puts the server's state in, and runs the ticks since again. */
  private replay(target: number): void {
    const { world } = this;
    const drawn: [Cell, Row][] = [];
    const end = this.tick;
    let from = Infinity;
    for (const [entity, member] of this.stepper.members) {
      member.base = member.checked;
      from = Math.min(from, member.base);
      entity.jumped = -1;
      for (const cell of entity.cells) {
        const { layout } = cell;
        if (layout.revision >= 0 || layout === world.schema.played) continue;
        if (!cell.predicted) cell.drawing = undefined;
        if (cell.drawing) drawn.push([cell, copyRow(cell, layout.row())]);
        cell.set(this.truth(cell, member.base));
        cell.predicted = new History(layout, this.span);
        cell.predicted.record(member.base, cell);
      }
    }
    this.tick = Math.max(from, target - this.span);
    this.runTo(Math.min(end, target));
    for (const [cell, before] of drawn) cell.drawing?.correct(before, world.frame);
  }

  private runTo(target: number): void {
    this.tick = Math.max(this.tick, target - this.span);
    while (this.tick < target) {
      this.tick++;
      // New members have no state to step from until the replay that takes them in.
      if (!this.anyMoves()) continue;
      this.stepper.run(this.tick, this.tick <= this.newest);
      this.newest = Math.max(this.newest, this.tick);
    }
  }

  private anyMoves(): boolean {
    for (const { base } of this.stepper.members.values()) if (base < this.tick) return true;
    return false;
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
