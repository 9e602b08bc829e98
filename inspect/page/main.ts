import { ask, Refusal, route } from "./api";
import { clientsPane } from "./clients";
import { detailsPane } from "./details";
import { dock } from "./dock";
import { fill, h, messageOf, option, setText } from "./dom";
import { listPane } from "./list";
import { logIn, takeToken } from "./login";
import { mapPane } from "./map";
import { poll } from "./poll";
import { Session } from "./session";
import { roomTools } from "./tools";
import { transport } from "./transport";
import type { Catalog, Room, Rooms } from "./types";

const picker = h("select", { id: "rooms", ariaLabel: "Room", onchange: () => go(picker.value) });
const [tools, main, trouble] = [h("div", "tools"), h("main"), h("p", { className: "trouble", role: "alert" })];
let wanted = new URLSearchParams(location.search).get("room");
let open: { id: string; end: AbortController } | undefined;
let refresh = (): void => {};

function go(id: string | null): void {
  history.replaceState(null, "", id === null ? location.pathname : route`?room=${id}`);
  wanted = id;
  leave();
  refresh();
}

function leave(): void {
  open?.end.abort();
  open = undefined;
}

async function enter(room: Room, rooms: Rooms): Promise<void> {
  const catalog = await ask<Catalog>("GET", route`rooms/${room.id}/catalog`);
  leave();
  open = { id: room.id, end: new AbortController() };
  const session = new Session(room, catalog, open.end.signal);
  document.title = `${room.id} · tickwire inspector`;
  tools.replaceChildren(...roomTools(session, rooms, go));
  main.replaceChildren(
    h("aside", "left", listPane(session), clientsPane(session)),
    h("div", "centre", mapPane(session), room.replay && transport(session), dock(session)),
    detailsPane(session),
  );
}

function listRooms(rooms: Room[]): HTMLElement[] {
  const groups = new Map<string, HTMLOptGroupElement>();
  for (const room of rooms) {
    const label = room.replay ? "Replays" : room.local ? "On this node" : `On ${room.node}: use its inspector`;
    const group = groups.get(label) ?? h("optgroup", { label, disabled: !room.local });
    const game = room.game === room.id || room.replay ? "" : ` · ${room.game}`;
    group.append(option(room.id, room.id + game + (room.players ? ` · ${room.players} playing` : "")));
    groups.set(label, group);
  }
  return [...groups.values()];
}

async function followRooms(): Promise<void> {
  const asked = wanted;
  const all = await ask<Rooms>("GET", "rooms");
  if (asked !== wanted) return;
  const local = all.rooms.filter((room) => room.local);
  const busiest = local.toSorted((a, b) => Number(b.replay) - Number(a.replay) || b.players - a.players)[0];
  const room = local.find(({ id }) => id === (open?.id ?? wanted)) ?? (open ? undefined : busiest);
  if (room && !open) await enter(room, all);
  if (document.activeElement !== picker || !all.rooms.some(({ id }) => id === picker.value) || picker.value !== room?.id) {
    fill(picker, all.rooms, () => listRooms(all.rooms));
    picker.value = room?.id ?? "";
  }
  setText(trouble, room ? "" : open ? "This room has closed. Choose another." : "No room is open on this node.");
}

takeToken();
addEventListener("hashchange", () => takeToken() && location.reload());
await logIn();
document.body.replaceChildren(
  h("header", "top", h("h1", "brand", "tickwire ", h("em", "", "inspector")), picker, tools),
  trouble,
  main,
);
let lost = false;
refresh = poll(new AbortController().signal, 1500, async () => {
  try {
    // A server that has restarted may have other declarations.
    if (lost) await ask("GET", "rooms").then(leave);
    lost = false;
    await followRooms();
  } catch (error) {
    if (error instanceof Refusal && error.status === 401) location.reload();
    lost = true;
    setText(trouble, `Out of touch: ${messageOf(error)}. Trying again…`);
  }
});
