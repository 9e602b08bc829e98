import { type Client, Room } from "@colyseus/core";
import { $refId } from "@colyseus/schema";
import { Crowd, type Mover } from "./crowd.ts";
import { Grid, recheckTicks, Scope } from "./scope.ts";
import { State } from "./state.ts";
import { type Census, everyTick, maxTurn, players, steer } from "./workload.ts";

type Player = Client<{ userData: Scope }>;

export class Plaza extends Room<{ state: State; client: Player }> {
  override state = new State();
  override maxClients = players;
  override autoDispose = false;
  steers = 0;
  /** Hears of each tick once it is sent. */
  afterTick: ((due: number) => void) | undefined;

  readonly #crowd = new Crowd();
  readonly #grid = new Grid(this.#crowd.movers);
  readonly #idle = this.#crowd.movers.slice(0, players);
  #ticks = 0;
  #frozen = false;

  override onCreate(): void {
    this.#crowd.movers.forEach((mover, i) => {
      this.state.walkers.set(i.toString(36), mover.state);
    });
    this.onMessageBytes(steer, (client: Player, bytes: Buffer) => {
      this.steers++;
      if (client.userData) client.userData.eye.turn = maxTurn * (bytes.readInt16LE(0) / 0x7fff);
    });
    // Each tick sends its own patch. With no timestep either, Colyseus would wake 60 times a second for its clock.
    this.setTimestep(() => {}, 1000);
    this.patchRate = null;
    everyTick((due) => this.#tick(due));
  }

  override onJoin(client: Player): void {
    const eye = this.#idle.pop();
    if (!eye) throw new Error("no walker is free");
    client.userData = new Scope(eye);
    client.view = client.userData.view;
  }

  #tick(due: number): void {
    if (!this.#frozen) this.#crowd.step();
    if (this.#ticks++ % recheckTicks === 0) {
      this.#grid.fill();
      for (const client of this.clients) client.userData?.recheck(this.#grid);
    }
    this.broadcastPatch();
    this.afterTick?.(due);
  }

  /** Stops the world, so that clients can be compared with it. */
  freeze(): Census {
    this.#frozen = true;
    const id = (mover: Mover): number => mover.state[$refId] ?? -1;
    const census: Census = { bodies: new Map(), eyes: new Map() };
    for (const mover of this.#crowd.movers) {
      census.bodies.set(id(mover), { x: mover.x, y: mover.y, quantized: mover.quantize({ position: 0, heading: 0, health: 0 }) });
    }
    for (const { sessionId, userData } of this.clients) {
      if (userData) census.eyes.set(sessionId, id(userData.eye));
    }
    return census;
  }
}
