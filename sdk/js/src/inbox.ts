/** Holds the server's messages until the state that they are about has come, and hands them to the game. */

import { Refusal } from "./api.js";
import type { Listeners } from "./listeners.js";
import type { Outbox } from "./outbox.js";
import { mod, Reader, signed } from "./wire/bits.js";
import { readValue } from "./wire/decode.js";
import { Lane } from "./wire/lanes.js";
import type { World } from "./world/world.js";

enum Bytes {
  Most = 16 << 20,
  /** What a message costs besides its bytes. */
  Overhead = 256,
}

enum Type {
  Event,
  Reply,
  Relay,
  Refusal,
  Command,
}

interface Message {
  lane: number;
  tagged: number;
  bytes: Uint8Array;
  about: About | undefined;
}

/** What a message starts with, and a reader of the rest. */
interface About {
  type: Type;
  target: string;
  /** 0 if it has none. */
  number: number;
  tick: number;
  slot: number;
  rest: Reader;
}

export class Inbox {
  #messages: Message[] = [];
  #bytes = 0;
  /** Every numbered message up to this has been handed over, and so have those in `later`. */
  handled = 0;
  readonly #later = new Set<number>();

  /** Whether so much is waiting that it should be handed over now, polled or not. */
  get crowded(): boolean {
    return this.#bytes > Bytes.Most / 4;
  }

  /** Keeps a message, and reports whether there was room for it if it is reliable. */
  push(lane: number, tagged: number, bytes: Uint8Array): boolean {
    const after = this.#bytes + bytes.length + Bytes.Overhead;
    if (lane < Lane.Reliable && after > Bytes.Most / 2) return true;
    if (after > Bytes.Most) return false;
    this.#bytes = after;
    this.#messages.push({ lane, tagged, bytes, about: undefined });
    return true;
  }

  /** Hands over what need not wait, which is everything once the connection has `ended`. */
  deliver(world: World, outbox: Outbox, listeners: Listeners, ended: boolean): void {
    const messages = this.#messages;
    if (!messages.length) return;
    this.#messages = [];
    let blocked = false;
    for (const message of messages) {
      message.about ??= this.#open(message, world);
      const { lane, about } = message;
      const inOrder = lane === Lane.Ordered && about.type !== Type.Relay && about.type !== Type.Command;
      if (!ended && ((inOrder && blocked) || (about.number && !hasCome(about, world)))) {
        blocked ||= inOrder;
        this.#messages.push(message);
        continue;
      }
      this.#bytes -= message.bytes.length + Bytes.Overhead;
      handOver(about, lane, world, outbox, listeners);
      if (about.number > this.handled) this.#later.add(about.number);
      while (this.#later.delete(this.handled + 1)) this.handled++;
    }
  }

  #open({ lane, tagged, bytes }: Message, { ghosts }: World): About {
    const rest = new Reader(bytes);
    const type: Type = tagged ? rest.count(Type.Refusal) : Type.Command;
    const target = type <= Type.Reply ? rest.target() : "";
    if (!target || lane < Lane.Reliable) return { type, target, number: 0, tick: 0, slot: 0, rest };
    const number = this.handled + 1 + mod(rest.bits(20) - this.handled - 1, 2 ** 20);
    const tick = ghosts.tick + signed(rest.bits(24) - ghosts.tick, 24);
    return { type, target, number, tick, slot: rest.count(65535), rest };
  }
}

function hasCome({ target, tick, slot }: About, world: World): boolean {
  const { ghosts } = world;
  return [slot, ghosts.byId.get(target)?.slot ?? slot].every((slot) => {
    const ghost = ghosts.slots[slot];
    return ghosts.knownAt(slot) >= tick && (!ghost || world.shown(ghost));
  });
}

function handOver({ type, target, rest }: About, lane: number, world: World, outbox: Outbox, listeners: Listeners): void {
  if (type === Type.Event) {
    const layout = world.schema.events.numbered(rest.count());
    const entity = world.entities.get(target);
    if (!listeners.events.has(layout.name) || (target && !entity && lane < Lane.Reliable)) return;
    listeners.events.emit(layout.name, readValue(rest, layout), entity);
  } else if (type === Type.Reply) {
    outbox.settle(rest);
  } else if (type === Type.Refusal) {
    rest.bit();
    const refusal = new Refusal(rest.text(512), rest.target(), rest.text(512));
    if (listeners.hooks.has("refusal")) listeners.hooks.emit("refusal", refusal);
    else console.warn(`tickwire: ${refusal.message}`);
  } else {
    const id = type === Type.Relay ? rest.count(255) : rest.bits(8);
    if (type === Type.Relay) rest.bit();
    const from = type === Type.Relay ? rest.text() : "";
    listeners.commands.emit(id, rest.rest(), from);
  }
}
