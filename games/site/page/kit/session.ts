import type { Client, Components, EntityId, GameTypes, JoinOptions, Transport, Vec2 } from "tickwire";
import { overlay } from "tickwire/overlay";
import { onSmallScreen } from "./dom";
import { showEnding } from "./endings";
import { guestToken } from "./identity";
import { hideBanner, showProgress, toast } from "./notices";
import { chosenRoom, showRoom, spectating } from "./room";
import { everyFrame } from "./stage";

interface Joining {
  /** What the banner says meanwhile. */
  waiting?: string;
  /** The properties of a room that the page hosts. */
  hosted?: Record<string, string>;
  /** Starts the overlay folded, where it would cover the game. */
  folded?: boolean;
}

/**
 * Joins the room that the page's address names, on the server whose site this page is a folder of. It shows progress,
 * failure and later trouble, adds the overlay and sets `window.client`. If joining fails the banner says why, and the
 * promise rejects.
 */
export async function join<G extends GameTypes, C extends Client<G>>(
  connect: (options: JoinOptions) => Promise<C & Client<G>>,
  { waiting = "Asking the server for a seat.", hosted, folded }: Joining = {},
): Promise<C> {
  if (onSmallScreen()) document.querySelector(".brief")?.removeAttribute("open");
  document.body.classList.toggle("spectating", spectating);
  showProgress("Joining", waiting);
  try {
    const url = new URL("..", location.href).href;
    const client = await connect({ url, transport: chosenTransport(), token: guestToken(), ...chosenRoom(hosted) });
    const showStatus = (): void => {
      if (client.status === "connected") {
        hideBanner();
        showRoom(client.room);
      } else if (client.status === "resuming")
        showProgress("Reconnecting", "The connection dropped. The server is holding your seat.");
      else showEnding("Disconnected", client.disconnect);
    };
    showStatus();
    client.on("status", showStatus);
    client.on("refusal", toast);
    overlay<G>(client, { folded });
    Object.assign(window, { client });
    return client;
  } catch (error) {
    showEnding("Could not join", error);
    throw error;
  }
}

/** Runs the frame loop until the client closes: takes the input, polls and draws. `dt` is in seconds. */
export function play<G extends GameTypes>(client: Client<G>, input: () => Partial<G["input"]>, draw: (dt: number) => void): void {
  everyFrame((dt) => {
    try {
      if (client.status === "connected" && !spectating) client.setInput(input());
      if (!client.poll()) return false;
      draw(dt);
      return true;
    } catch (error) {
      showEnding("The page has stopped", error);
      throw error;
    }
  });
}

/** Where the player sees from: their own entity, or for a spectator the one in the spotlight. `place` finds an entity's. */
export function viewpoint<G extends GameTypes>(
  client: Client<G>,
  spotlight: { On: EntityId; Home: Vec2 } | undefined,
  place: (view: Components<G>) => Vec2 | undefined,
): Vec2 | undefined {
  if (spectating && !spotlight?.On) return spotlight?.Home;
  const entity = spectating ? client.entities.get(spotlight?.On ?? "") : client.controlled;
  return entity && place(entity.view);
}

function chosenTransport(): Transport | undefined {
  const name = new URLSearchParams(location.search).get("transport") ?? undefined;
  if (name === undefined || name === "websocket" || name === "webtransport") return name;
  throw new Error(`?transport=${name} is unknown: use websocket or webtransport`);
}
