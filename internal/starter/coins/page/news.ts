import type { Disconnect } from "tickwire";

const news = document.querySelector("#news") as HTMLElement;

/** Sets the line under the arena. */
export function tell(text: string): void {
  if (news.textContent !== text) news.textContent = text;
}

/** New rules take a restart of the server, and the page follows it. */
export function reloadOnRestart(why: Disconnect | undefined): void {
  const stopped = why?.reason === "server closed" || why?.reason === "timed out";
  tell(stopped ? "The server has stopped. This page reloads when it is back." : `Disconnected: ${why?.message}`);
  if (!stopped) return;
  // A page that is hosted apart from its server names it in a meta tag, and may not read its answer.
  const server = document.querySelector<HTMLMetaElement>("meta[name=tickwire-server]")?.content ?? ".";
  setInterval(async () => {
    const health = await fetch(server.replace(/\/?$/, "/healthz"), { mode: "no-cors" }).catch(() => undefined);
    if (health?.ok || health?.type === "opaque") location.reload();
  }, 1000);
}
