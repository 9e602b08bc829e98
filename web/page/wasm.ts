import { type AnyGame, connect as dial, type GameTypes, type WasmClient, type WasmOptions } from "tickwire/wasm";
import { addOverlay, withServer } from "./settings";

export * from "tickwire/wasm";

export async function connect<G extends GameTypes = AnyGame>(options: WasmOptions): Promise<WasmClient<G>> {
  const client = await dial<G>(withServer(options));
  addOverlay<G>(client);
  return client;
}
