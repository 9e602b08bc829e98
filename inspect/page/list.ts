import { Refusal } from "./api";
import { button, fill, h, isTyping, setText, swatch } from "./dom";
import { count } from "./format";
import { type Session, wholeWorld } from "./session";
import { type Listing, type Row, standings } from "./types";

const rowHeight = 26;
const spareRows = 20;
/** Browsers cannot scroll much further than this. Longer lists scroll faster instead. */
const maxHeight = 8_000_000;
const searchHelp =
  "Words match a kind, name, handle, owner or component. Also kind: name: owner: has: zone: and scope:in, out or pending";

export function describeRow(session: Session, row: Row): Node[] {
  const aside = [row.name && row.kind, row.owner].filter(Boolean).join(" · ");
  return [
    swatch(session.colorOf(row.kind)),
    h("span", "title", row.name || row.kind || "entity"),
    h("span", "muted grow", aside),
    h("code", "muted", row.id),
  ];
}

/** The entities that match the search. Only those in view are fetched and drawn. */
export function listPane(session: Session): HTMLElement {
  const { state } = session;
  const search = h("input", {
    type: "search",
    id: "search",
    placeholder: "Search entities  ( / )",
    title: searchHelp,
    spellcheck: false,
  });
  const [total, problem, kinds, rows] = [h("span", "muted"), h("p", "problem"), h("div", "chips"), h("div", "rows")];
  const track = h("div", "track", rows);
  const scroller = h("div", { className: "scroller", tabIndex: 0, role: "listbox", ariaLabel: "Entities" }, track);
  const world = button("World", "World-wide values, and the game's methods", () => session.set({ selected: wholeWorld }), "link");
  let listing: Listing = { from: 0, total: 0, rows: [], kinds: {}, located: -1 };
  let sought = "";

  const find = (query: string): void => {
    [search.value, scroller.scrollTop] = [query, 0];
    session.set({ query });
  };
  /** How many pixels of rows pass for each one that is scrolled. */
  const pace = (): number =>
    Math.max((listing.total * rowHeight - scroller.clientHeight) / (maxHeight - scroller.clientHeight), 1);

  function drawRow(row: Row): HTMLElement {
    const element = h("div", { className: "row", role: "option" }, ...describeRow(session, row));
    element.ariaSelected = String(row.id === state.selected);
    element.onpointerdown = () => session.reveal(row.id);
    if (state.client) {
      element.title = standings[row.standing ?? 0] ?? "";
      element.classList.add(`standing-${row.standing ?? 0}`);
    }
    return element;
  }

  function drawKind([kind, n]: [string, number]): HTMLElement {
    const query = `kind:${kind}`;
    const chip = h("button", "chip", swatch(session.colorOf(kind)), kind || "no kind", h("span", "muted", count(n)));
    chip.onpointerdown = () => find(state.query === query ? "" : query);
    chip.onclick = (event) => event.detail === 0 && find(state.query === query ? "" : query);
    chip.ariaPressed = String(state.query === query);
    return chip;
  }

  function draw(): void {
    track.style.height = `${Math.min(listing.total * rowHeight, maxHeight)}px`;
    rows.style.top = `${listing.from * rowHeight - scroller.scrollTop * (pace() - 1)}px`;
    fill(rows, [listing.rows, state.selected, state.client], () => listing.rows.map(drawRow));
    fill(kinds, [listing.kinds, state.query], () => Object.entries(listing.kinds).map(drawKind));
    setText(total, count(listing.total));
  }

  const soon = session.poll(500, ["query", "client", "changes"], async () => {
    const from = Math.max(Math.floor((scroller.scrollTop * pace()) / rowHeight) - spareRows, 0);
    const wanted = Math.min(Math.ceil(scroller.clientHeight / rowHeight) + 2 * spareRows, 200);
    const locate = sought;
    sought = "";
    try {
      listing = await session.get<Listing>("list", { q: state.query, client: state.client, from, count: wanted, locate });
    } catch (error) {
      if (error instanceof Refusal && error.status === 400) setText(problem, error.message);
      throw error;
    }
    setText(problem, listing.total || !state.query ? "" : "Nothing matches.");
    draw();
    const offset = listing.located * rowHeight - scroller.scrollTop * pace();
    if (listing.located >= 0 && (offset < 0 || offset > scroller.clientHeight - rowHeight)) {
      scroller.scrollTop += (offset - scroller.clientHeight / 2) / pace();
    }
  });
  session.on(["selected"], () => {
    sought = state.selected === wholeWorld ? "" : state.selected;
    draw();
    soon();
  });
  scroller.onscroll = soon;
  search.oninput = () => find(search.value);
  scroller.onkeydown = search.onkeydown = (event) => {
    const by = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (by === undefined) return;
    event.preventDefault();
    const at = listing.rows.findIndex((row) => row.id === state.selected);
    const next = at < 0 ? 0 : at + by;
    if (listing.rows[next]) session.reveal(listing.rows[next].id);
    rows.children[next]?.scrollIntoView({ block: "nearest" });
  };
  const focus = (event: KeyboardEvent): void => {
    if (event.key !== "/" || isTyping(event)) return;
    event.preventDefault();
    search.select();
  };
  addEventListener("keydown", focus, { signal: session.signal });
  return h("section", "entities", h("header", "", h("h2", "label", "Entities"), total, world), search, kinds, problem, scroller);
}
