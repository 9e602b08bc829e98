/** What a page's meta tags and its URL add to the client, with no code in the game. */
import type { Client, GameTypes, Remove } from "tickwire";
import { overlay } from "tickwire/overlay";

/** Removes the overlay that the page's code has not asked for, if there is one. */
export let removeOverlay: Remove | undefined;

function meta(name: string): string | undefined {
  return globalThis.document?.querySelector<HTMLMetaElement>(`meta[name="tickwire-${name}"]`)?.content;
}

export function withServer<O extends { url?: string }>(options: O): O {
  return { ...options, url: options.url ?? meta("server") };
}

export function addOverlay<G extends GameTypes>(client: Client<G>): void {
  const wanted = new URLSearchParams(globalThis.location?.search).get("overlay") ?? meta("overlay") ?? "off";
  if (!globalThis.document || /^(off|0|false|no)$/i.test(wanted)) return;
  // A page that joins again gets one panel, for its newest client.
  removeOverlay?.();
  removeOverlay = overlay(client);
}
