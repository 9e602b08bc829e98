import { Walker } from "./state.ts";
import { type Body, healShare, maxTurn, players, seeded, side, speed, tickRate, viewRadius, walkers } from "./workload.ts";

const dt = 1 / tickRate;

/** A walker at full precision, and its replicated state. */
export class Mover {
  x: number;
  y: number;
  heading: number;
  turn: number;
  health: number;
  readonly state = new Walker();

  constructor(random: () => number, inset: number) {
    this.x = inset + random() * (side - 2 * inset);
    this.y = inset + random() * (side - 2 * inset);
    this.heading = Math.PI * (2 * random() - 1);
    this.turn = maxTurn * (2 * random() - 1);
    this.health = Math.floor(128 * random());
    this.quantize(this.state);
  }

  walk(): void {
    this.heading += this.turn * dt;
    if (Math.abs(this.heading) > Math.PI) this.heading -= Math.sign(this.heading) * 2 * Math.PI;
    this.x += Math.cos(this.heading) * speed * dt;
    this.y += Math.sin(this.heading) * speed * dt;
    if (this.x < 0 || this.x > side) {
      this.x = this.x < 0 ? -this.x : 2 * side - this.x;
      this.heading = Math.PI - this.heading;
    }
    if (this.y < 0 || this.y > side) {
      this.y = this.y < 0 ? -this.y : 2 * side - this.y;
      this.heading = -this.heading;
    }
  }

  /** A schema's setters ignore a value that they already hold, so only changes are sent. */
  quantize(into: Body): Body {
    into.position = (Math.round(this.x * (0xffff / side)) << 16) | Math.round(this.y * (0xffff / side));
    into.heading = Math.round(this.heading * (128 / Math.PI)) & 0xff;
    into.health = this.health;
    return into;
  }
}

/** The game, which knows nothing of clients. The first movers are for players. */
export class Crowd {
  readonly #random = seeded(0);
  readonly movers = Array.from({ length: walkers }, (_, i) => new Mover(this.#random, i < players ? viewRadius : 0));

  step(): void {
    for (let i = 0; i < healShare * walkers; i++) {
      const mover = this.movers[Math.floor(walkers * this.#random())];
      if (mover) mover.health = Math.floor(128 * this.#random());
    }
    for (const mover of this.movers) {
      mover.walk();
      mover.quantize(mover.state);
    }
  }
}
