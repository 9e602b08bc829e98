/** A client that is the game's own Go code, in wasm, behind the interface of the TypeScript one. */
import type { AnyGame, Client, Entity, EventName, Fields, GameTypes, Remove } from "../api.js";
import { Bridge } from "./client.js";
import type { Stage } from "./frame.js";
import { Runtime, type WasmOptions } from "./runtime.js";

export * from "../api.js";
export type { Stage, WasmOptions };

type Calls<G> = G extends { calls: infer C } ? C : Record<string, { args: Fields; result: Fields }>;
type ArgsOf<G, N extends keyof Calls<G>> = Calls<G>[N] extends { args: infer A } ? A : never;
type ResultOf<G, N extends keyof Calls<G>> = Calls<G>[N] extends { result: infer R } ? R : never;

export interface WasmClient<G extends GameTypes = AnyGame> extends Client<G> {
  /** Calls a function that the game has given to `bridge.Export`, and throws its error. */
  call<N extends keyof Calls<G> & string>(name: N, args: ArgsOf<G, N>): ResultOf<G, N>;
  /** Hears that an action has begun, and later, under the same id, that it was confirmed or cancelled. */
  onAction<N extends EventName<G>>(
    action: N,
    handle: (value: G["events"][N], target: Entity<G> | undefined, stage: Stage, id: number) => void,
  ): Remove;
}

/** Starts the wasm file, whose main calls `bridge.Run`, and resolves once its client has joined. */
export async function connect<G extends GameTypes = AnyGame>(options: WasmOptions): Promise<WasmClient<G>> {
  // Only the printed types know the game, so only the names of the members can be checked here.
  const bridge: Record<keyof WasmClient, unknown> = new Bridge(await Runtime.start(options));
  return bridge as WasmClient<G>;
}
