import { $refId, type DataChange, getRawChangesCallback } from "@colyseus/schema";
import type { Client, Room, SchemaSerializer } from "@colyseus/sdk";
import type { State } from "./state.ts";
import { type Census, seeded, steer, tickRate, viewRadius } from "./workload.ts";

/** Beyond this, the workload forbids a client to hold an entity. */
const scopeLimit = 200;

/** A client of Colyseus's own SDK, which decodes every patch and steers as the plaza's bots do. */
export class Bot {
  /** Creations and changes of entities. */
  updates = 0;
  patches = 0;
  /** Why the connection ended, if it has. */
  lost: string | undefined;

  readonly #room: Room<unknown, State>;
  readonly #random: () => number;
  readonly #input = Buffer.alloc(2);
  #framesLeft = 0;

  static async join(client: Client, seed: number): Promise<Bot> {
    // The classes that the SDK builds from the handshake decode faster than the server's, which track changes.
    return new Bot(await client.join<State>("plaza"), seed);
  }

  private constructor(room: Room<unknown, State>, seed: number) {
    this.#room = room;
    this.#random = seeded(seed);
    room.reconnection.enabled = false;
    room.onLeave((code) => {
      this.lost = `it closed with code ${code}`;
    });
    getRawChangesCallback((room.serializer as SchemaSerializer<State>).decoder, (changes) => this.#count(changes));
  }

  #count(changes: DataChange[]): void {
    // A walker's changes are together. The map's have no field, and the root's id is 0.
    let last = 0;
    for (const { field, refId } of changes) {
      if (field === undefined || refId === 0 || refId === last) continue;
      last = refId;
      this.updates++;
    }
    this.patches++;
  }

  resetCounts(): void {
    this.updates = this.patches = 0;
  }

  /** Sends a tick's input. A turn is held for a few seconds. */
  frame(): void {
    if (--this.#framesLeft < 0) {
      this.#framesLeft = tickRate * (1 + Math.floor(4 * this.#random()));
      this.#input.writeInt16LE(Math.round(0x7fff * (2 * this.#random() - 1)));
    }
    this.#room.sendBytes(steer, this.#input);
  }

  /** Says how this client differs from the stopped world, by the workload's definition of scope. */
  divergence({ bodies, eyes }: Census): string | undefined {
    const name = this.#room.sessionId;
    const eye = bodies.get(eyes.get(name) ?? -1);
    if (!eye) return `${name} is not in the room`;
    const held = new Map(Array.from(this.#room.state.walkers.values(), (walker) => [walker[$refId], walker]));
    for (const [id, { x, y, quantized }] of bodies) {
      const [got, distance] = [held.get(id), Math.hypot(x - eye.x, y - eye.y)];
      held.delete(id);
      if (!got) {
        if (distance < viewRadius - 0.001) return `${name} lacks entity ${id}, which is in its scope`;
      } else if (distance > scopeLimit) {
        return `${name} has entity ${id}, which is out of its scope`;
      } else if (got.position !== quantized.position || got.heading !== quantized.heading || got.health !== quantized.health) {
        return `${name} has entity ${id} as ${JSON.stringify(got)}, and the server as ${JSON.stringify(quantized)}`;
      }
    }
    return held.size > 0 ? `${name} has ${held.size} entities that the server lacks` : undefined;
  }
}
