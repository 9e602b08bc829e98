import { button, dialog, h, messageOf } from "./dom";
import { count } from "./format";
import { describeRow } from "./list";
import { latest } from "./poll";
import type { Session } from "./session";
import type { Listing, Row } from "./types";

/** Asks for an entity. The handle is "" for none. */
export function pick(session: Session, chosen: (id: string, label: string) => unknown): void {
  const search = h("input", {
    type: "search",
    placeholder: "Name, kind, handle or component",
    autofocus: true,
    spellcheck: false,
  });
  const [rows, note] = [h("div", "scroller picks"), h("span", "muted grow")];
  const choose = (row?: Row): void => {
    box.close();
    chosen(row?.id ?? "", row?.name || row?.kind || "entity");
  };
  const find = latest(async (q: string) => {
    try {
      const found = await session.get<Listing>("list", { q, count: 100 });
      rows.replaceChildren(
        ...found.rows.map((row) => h("button", { className: "row", onclick: () => choose(row) }, ...describeRow(session, row))),
      );
      note.textContent = `${count(found.rows.length)} of ${count(found.total)}`;
    } catch (error) {
      note.textContent = messageOf(error);
    }
  });
  search.oninput = () => find(search.value);
  search.onkeydown = async (event) => {
    if (event.key !== "Enter") return;
    await find(search.value);
    rows.querySelector("button")?.click();
  };
  const none = button("None", "", () => choose());
  const box = dialog("Choose an entity", search, rows, h("footer", "", note, none));
  find("");
}
