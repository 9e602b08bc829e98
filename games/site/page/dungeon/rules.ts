import { type Entity, type EntityId, Refusal } from "tickwire";
import type { WasmClient } from "tickwire/wasm";
import { toast } from "../kit";
import { distance } from "./floor";
import type { Game, Layout, Pack, Place } from "./game";

export type Thing = Entity<Game, "Fixture">;

/** The page's questions about the game. Those with rules behind them go to its Go code, in games/dungeon/wasm. */
export class Rules {
  readonly layout: Layout;

  constructor(readonly client: WasmClient<Game>) {
    this.layout = client.call("layout", {});
  }

  /** Says why a placement would be refused, or returns "". */
  check(plan: Place): string {
    return sentence(this.client.call("check", plan).Refusal);
  }

  /** What a switch on a tile could work, nearest first. */
  links(tile: Place["At"]): EntityId[] {
    return this.client.call("links", tile).Targets;
  }

  /** The only pack that this client is sent is its own. */
  pack(): Pack | undefined {
    const [own] = this.client.all("Pack");
    return own?.state.Pack;
  }

  alive(): boolean {
    return Boolean(this.client.controlled?.state.Vitals?.Health);
  }

  /** The fixtures within a distance of the hero, nearest first. */
  things(within = Number.POSITIVE_INFINITY): Thing[] {
    return [...this.client.all("Fixture")].filter((thing) => this.gap(thing) <= within).sort((a, b) => this.gap(a) - this.gap(b));
  }

  canStillUse(thing: Thing): boolean {
    return this.client.entities.get(thing.id) === thing && this.alive() && this.gap(thing) <= this.layout.UseReach + 0.6;
  }

  private gap(thing: Thing): number {
    const hero = this.client.controlled?.state.Hero;
    return hero ? distance(hero.Pos, thing.state.Fixture.Pos) : Number.POSITIVE_INFINITY;
  }
}

function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function explain(error: unknown): string {
  if (error instanceof Refusal) return `The server says: ${error.why}`;
  return sentence(error instanceof Error ? error.message : String(error));
}

/** Makes a request, and shows a refusal. */
export async function attempt(request: () => Promise<unknown>): Promise<void> {
  try {
    await request();
  } catch (error) {
    toast(explain(error));
  }
}
