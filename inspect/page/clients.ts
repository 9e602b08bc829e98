import { fill, h, setText } from "./dom";
import { count } from "./format";
import type { Session } from "./session";
import type { Client } from "./types";

/** A search box is offered from this many clients on. */
const crowd = 8;

export function clientsPane(session: Session): HTMLElement {
  const { state } = session;
  const [total, rows] = [h("span", "muted"), h("div", "scroller")];
  const search = h("input", { type: "search", placeholder: "Search clients", hidden: true, spellcheck: false });
  search.oninput = () => session.set({ clientQuery: search.value });

  function drawRow({ id }: Client): HTMLElement {
    const row = h(
      "button",
      { className: "row", title: id, disabled: session.room.replay },
      h("span", "title grow", id),
      h("code", "muted"),
    );
    row.onclick = () => session.set({ client: state.client === id ? "" : id, sight: undefined });
    row.ariaPressed = String(state.client === id);
    return row;
  }

  session.on(["status", "client"], () => {
    const { clients = [], clientCount = 0 } = state.status ?? {};
    setText(total, count(clientCount));
    search.hidden = clientCount < crowd && !search.value;
    fill(rows, [clients.map(({ id }) => id), state.client], () =>
      clients.length ? clients.map(drawRow) : [h("p", "empty", "Nobody is here.")],
    );
    clients.forEach((client, i) => {
      const link = `${client.transport} · ${client.rtt.toFixed(0)} ms${client.loss >= 0.005 ? ` · ${(client.loss * 100).toFixed(0)}% lost` : ""}`;
      const text = session.room.replay ? "" : client.connected ? link : "away";
      setText(rows.children[i]?.lastElementChild as Element, (client.spectator ? "spectator " : "") + text);
    });
  });
  const header = h("header", "", h("h2", "label", "Clients"), total, h("span", "muted", session.room.replay ? "" : "See as one"));
  return h("section", "clients", header, search, rows);
}
