/** A game's address names its room: `?code=CODE`, with `&spectate` to watch, or `?host` with `&private` for a new one. */
import type { JoinOptions, Room } from "tickwire";
import { find, make } from "./dom";
import { toast } from "./notices";

const query = new URLSearchParams(location.search);

export const spectating = query.has("spectate");

/** Writes a code as it is easiest to read out. */
export function spell(code: string): string {
  return code.replace(/^(.{4})(?=.)/, "$1-");
}

/** A room that the page hosts gets the properties. */
export function chosenRoom(properties: Record<string, string> | undefined): JoinOptions {
  if (query.has("host")) return { create: true, private: query.has("private"), properties };
  return { code: query.get("code") || undefined, spectate: spectating };
}

/** This page's address, for watching the room that it asks for. */
export function addressToWatch(): string | undefined {
  return spectating || query.has("host") ? undefined : `?${query}${query.size ? "&" : ""}spectate`;
}

/** Shows the room's code and a way to share it, and makes a reload come back to a room that the page has hosted. */
export function showRoom({ code }: Room): void {
  if (query.has("host") || query.has("code")) {
    query.delete("host");
    query.delete("private");
    query.set("code", spell(code));
    history.replaceState(null, "", `?${query}`);
  }
  const link = new URL(`?code=${encodeURIComponent(spell(code))}`, location.href).href;
  const button = make("button", { type: "button", id: "share", onclick: () => void copy(link, button) }, "Copy link");
  document.querySelector(".room")?.remove();
  find(".brief", HTMLElement).after(
    make(
      "section",
      { className: "panel room", ariaLabel: "This room" },
      make("span", { className: "label" }, spectating ? "Watching" : "Room"),
      make("output", { id: "code" }, spell(code)),
      button,
    ),
  );
}

async function copy(link: string, button: HTMLButtonElement): Promise<void> {
  try {
    await navigator.clipboard.writeText(link);
    toast("The link is copied. Whoever opens it joins this room.");
    button.blur();
  } catch {
    // There is no clipboard over plain HTTP.
    const field = make("input", { type: "text", readOnly: true, value: link, ariaLabel: "The room's link" });
    button.replaceWith(field);
    field.addEventListener("blur", () => field.replaceWith(button), { once: true });
    field.focus();
    field.select();
    toast("The link is selected, for you to copy.");
  }
}
