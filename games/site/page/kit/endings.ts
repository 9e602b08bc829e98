/** What the page says when it cannot join a room, or is no longer in it. */
import { Disconnect, type Reason } from "tickwire";
import { make } from "./dom";
import { forgetGuest } from "./identity";
import { describe, showFailure } from "./notices";
import { addressToWatch } from "./room";

interface Ending {
  title: string;
  text: string;
  /** The words on the button that reloads the page, if that could help. */
  retry?: string;
  /** Where else to go. */
  link?: { text: string; href: string };
}

const endings: Partial<Record<Reason, Ending>> = {
  full: { title: "No seat is free", text: "The room is full, or its match has begun.", retry: "Try again" },
  ended: { title: "The room has ended", text: "It is closed for good. Join another, or host your own." },
  crashed: { title: "The room has crashed", text: "Its game code failed. Other rooms are not affected.", retry: "Try again" },
  kicked: { title: "You were removed", text: "The room goes on without you.", retry: "Join again" },
  banned: { title: "You are banned", text: "This server is keeping you out." },
  replaced: { title: "Another tab has your seat", text: "A copy of a tab is the same player.", retry: "Join as a new player" },
  incompatible: { title: "The game has changed", text: "This page is of another version than the room.", retry: "Reload" },
  "server closed": { title: "The server is stopping", text: "It may be back in a moment.", retry: "Try again" },
};

/** The reason alone does not tell a wrong code from other refusals, so this reads the server's words. */
function endingOf({ reason, detail }: Disconnect): Ending | undefined {
  const game = /^the room's game is (\w+),/.exec(detail)?.[1];
  if (game) {
    const link = { text: `Open ${game}`, href: `../${game}/${location.search}` };
    return { title: "That room is in another game", text: `The code is for ${game}.`, link };
  }
  if (reason === "refused" && /\bcode\b/.test(detail)) {
    return { title: "No room has this code", text: "Check it for a slip. A room that is left empty soon closes." };
  }
  const ending = endings[reason];
  const href = reason === "full" && addressToWatch();
  return ending && href ? { ...ending, link: { text: "Watch", href } } : ending;
}

/** `title` is for an error with no words of its own here. */
export function showEnding(title: string, error: unknown): void {
  const why = error instanceof Disconnect ? error : undefined;
  const known = why && endingOf(why);
  const ending: Ending = known ?? { title, text: describe(error), retry: "Join again" };
  const retry = (): void => {
    if (why?.reason === "replaced") forgetGuest();
    location.reload();
  };
  showFailure(ending.title, ending.text, known ? (why?.detail ?? "") : "", [
    ...(ending.link ? [make("a", { className: "button", href: ending.link.href }, ending.link.text)] : []),
    ...(ending.retry ? [make("button", { onclick: retry }, ending.retry)] : []),
    make("a", { className: "button", href: "../#play" }, "All rooms"),
  ]);
}
