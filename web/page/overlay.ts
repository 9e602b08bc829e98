import type { Client, GameTypes, Remove } from "tickwire";
import { overlay as add } from "tickwire/overlay";
import { removeOverlay } from "./settings";

export function overlay<G extends GameTypes>(client: Client<G>, options?: Parameters<typeof add>[1]): Remove {
  removeOverlay?.();
  return add(client, options);
}
