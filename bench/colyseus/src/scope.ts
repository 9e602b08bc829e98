import { StateView } from "@colyseus/schema";
import type { Mover } from "./crowd.ts";
import { side, viewRadius } from "./workload.ts";

/** The workload lets an entity enter or leave four ticks late. */
export const recheckTicks = 4;

/** Where tickwire lets go, so that both send about as many updates. */
const leaveRadius = 198;
const cellSize = viewRadius / 2;
const columns = Math.floor(side / cellSize) + 1;

const column = (at: number): number => Math.min(Math.max(Math.floor(at / cellSize), 0), columns - 1);
const within = (a: Mover, b: Mover, radius: number): boolean => (a.x - b.x) ** 2 + (a.y - b.y) ** 2 <= radius * radius;

/** Movers by cell, as linked lists of their indexes, so that filling it allocates nothing. */
export class Grid {
  readonly #movers: Mover[];
  readonly #first = new Int32Array(columns * columns);
  readonly #next: Int32Array;

  constructor(movers: Mover[]) {
    this.#movers = movers;
    this.#next = new Int32Array(movers.length);
  }

  fill(): void {
    this.#first.fill(-1);
    this.#movers.forEach((mover, i) => {
      const cell = column(mover.y) * columns + column(mover.x);
      this.#next[i] = this.#first[cell] ?? -1;
      this.#first[cell] = i;
    });
  }

  /** Shows a scope every mover within its view. */
  offer(scope: Scope): void {
    const { eye } = scope;
    for (let y = column(eye.y - viewRadius); y <= column(eye.y + viewRadius); y++) {
      for (let x = column(eye.x - viewRadius); x <= column(eye.x + viewRadius); x++) {
        for (let i = this.#first[y * columns + x] ?? -1; i >= 0; i = this.#next[i] ?? -1) {
          const mover = this.#movers[i];
          if (mover && within(mover, eye, viewRadius)) scope.show(mover);
        }
      }
    }
  }
}

/** What one client sees. */
export class Scope {
  readonly view = new StateView();
  readonly eye: Mover;
  readonly #seen = new Set<Mover>();

  constructor(eye: Mover) {
    this.eye = eye;
  }

  show(mover: Mover): void {
    if (this.#seen.has(mover)) return;
    this.#seen.add(mover);
    this.view.add(mover.state);
  }

  recheck(grid: Grid): void {
    for (const mover of this.#seen) {
      if (within(mover, this.eye, leaveRadius)) continue;
      this.#seen.delete(mover);
      this.view.remove(mover.state);
    }
    grid.offer(this);
  }
}
