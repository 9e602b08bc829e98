import { type AnyGame, type Client, type ConnectOptions, connect as dial, type GameTypes } from "tickwire";
import { addOverlay, withServer } from "./settings";

export * from "tickwire";

export async function connect<G extends GameTypes = AnyGame>(options: ConnectOptions<G> = {}): Promise<Client<G>> {
  const client = await dial<G>(withServer(options));
  addOverlay<G>(client);
  return client;
}
