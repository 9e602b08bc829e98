/** The front page's live list of each game's rooms. */
import { listRooms, type RoomInfo } from "tickwire/rooms";
import { find, make, setText } from "./kit/dom";
import { spell } from "./kit/room";

const refreshMs = 2000;
const mostShown = 50;

const isMain = (room: RoomInfo): boolean => room.id === room.game;
const isOpen = (room: RoomInfo): boolean => !room.locked && room.players < room.capacity;

/** One game's list. A room keeps its row, so a refresh takes away no focus or click. */
class RoomList {
  private readonly list: HTMLElement;
  private readonly note: HTMLElement;
  private readonly rows = new Map<string, HTMLElement>();
  private readonly game: string;

  constructor(panel: HTMLElement) {
    this.game = panel.dataset.game ?? "";
    this.list = find("ul", HTMLElement, panel);
    this.note = find("[role=status]", HTMLElement, panel);
  }

  /** With no rooms given, the server did not answer. */
  show(all: RoomInfo[] | undefined): void {
    const rooms = (all ?? []).filter((room) => room.game === this.game);
    rooms.sort((a, b) => Number(isMain(b)) - Number(isMain(a)) || Number(isOpen(b)) - Number(isOpen(a)));
    const shown = new Map(rooms.slice(0, mostShown).map((room) => [room.id, room]));
    for (const [id, row] of this.rows) {
      if (shown.has(id)) continue;
      row.remove();
      this.rows.delete(id);
    }
    for (const room of shown.values()) this.fill(this.rows.get(room.id) ?? this.add(room), room);
    if (!all) setText(this.note, "The server is not answering.");
    else if (rooms.length > mostShown) setText(this.note, `And ${rooms.length - mostShown} more.`);
    else setText(this.note, rooms.every(isMain) ? "No one is hosting a public room." : "");
  }

  private add(room: RoomInfo): HTMLElement {
    const name = isMain(room) ? make("b", {}, "Main room") : make("code", {}, spell(room.code));
    const link = (className: string, text: string): HTMLElement =>
      make("a", { className, ariaLabel: `${text} ${name.textContent}` }, text);
    const row = make("li", {}, name, make("span"), link("watch", "Watch"), link("join", "Join"), make("em"));
    this.rows.set(room.id, row);
    if (isMain(room)) this.list.prepend(row);
    else this.list.append(row);
    return row;
  }

  private fill(row: HTMLElement, room: RoomInfo): void {
    const href = `${this.game}/?code=${encodeURIComponent(spell(room.code))}`;
    const count = find("span", HTMLElement, row);
    setText(count, isMain(room) ? `${room.players} playing` : `${room.players} of ${room.capacity}`);
    count.title = `${room.players} of ${room.capacity} seats taken, and ${room.spectators} watching`;
    Object.assign(find(".watch", HTMLElement, row), { href: `${href}&spectate` });
    Object.assign(find(".join", HTMLElement, row), { href, hidden: !isOpen(room) });
    Object.assign(find("em", HTMLElement, row), { textContent: room.locked ? "Begun" : "Full", hidden: isOpen(room) });
  }
}

export function watchRooms(): void {
  const lists = [...document.querySelectorAll<HTMLElement>(".rooms")].map((panel) => new RoomList(panel));
  async function refresh(): Promise<void> {
    if (!document.hidden) {
      const rooms = await listRooms({ url: new URL(".", location.href).href }).catch(() => undefined);
      for (const list of lists) list.show(rooms);
    }
    setTimeout(refresh, refreshMs);
  }
  void refresh();
}
