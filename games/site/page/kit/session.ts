import type { Client, GameTypes, JoinOptions, Transport } from "tickwire";
import { overlay } from "tickwire/overlay";
import { onSmallScreen } from "./dom";
import { hideBanner, showFailure, showProgress, toast } from "./notices";
import { everyFrame } from "./stage";

/**
 * Joins the server whose site this page is a folder of. It shows progress, failure and later trouble, adds the overlay
 * and sets `window.client`. If joining fails the banner says why, and the promise rejects.
 */
export async function join<G extends GameTypes, C extends Client<G>>(
  connect: (options: JoinOptions) => Promise<C & Client<G>>,
  waiting = "Asking the server for a seat.",
): Promise<C> {
  if (onSmallScreen()) document.querySelector(".brief")?.removeAttribute("open");
  showProgress("Joining", waiting);
  try {
    const client = await connect({ url: new URL("..", location.href).href, transport: chosenTransport() });
    hideBanner();
    client.on("status", (status) => {
      if (status === "connected") hideBanner();
      else if (status === "resuming") showProgress("Reconnecting", "The connection dropped. The server is holding your seat.");
      else showFailure("Disconnected", client.disconnect);
    });
    client.on("refusal", toast);
    overlay<G>(client);
    Object.assign(window, { client });
    return client;
  } catch (error) {
    showFailure("Could not join", error);
    throw error;
  }
}

/** Runs the frame loop until the client closes: takes the input, polls and draws. `dt` is in seconds. */
export function play<G extends GameTypes>(client: Client<G>, input: () => Partial<G["input"]>, draw: (dt: number) => void): void {
  everyFrame((dt) => {
    try {
      if (client.status === "connected") client.setInput(input());
      if (!client.poll()) return false;
      draw(dt);
      return true;
    } catch (error) {
      showFailure("The page has stopped", error);
      throw error;
    }
  });
}

function chosenTransport(): Transport | undefined {
  const name = new URLSearchParams(location.search).get("transport") ?? undefined;
  if (name === undefined || name === "websocket" || name === "webtransport") return name;
  throw new Error(`?transport=${name} is unknown: use websocket or webtransport`);
}
