import { Refusal, route } from "./api";
import { attempt, button, fill, h, setText, swatch } from "./dom";
import { type Session, wholeWorld } from "./session";
import { sheet } from "./sheet";
import type { Detail } from "./types";

/** The selected entity, or else the world's own values. */
export function detailsPane(session: Session): HTMLElement {
  const { state } = session;
  const [title, why, gone, body] = [
    h("h2", "grow"),
    h("div", { id: "why", hidden: true }),
    h("p", "trouble"),
    h("div", "scroller"),
  ];
  const remove = button("Delete", "Delete the entity, and what is under it", () => attempt(despawn), "danger");
  let shown: (ReturnType<typeof sheet> & { id: string }) | undefined;
  let edits = 0;

  function arm(armed: boolean): void {
    remove.ariaPressed = String(armed);
    setText(remove, armed ? "Really delete?" : "Delete");
  }
  remove.onblur = () => arm(false);

  async function despawn(): Promise<void> {
    const confirmed = remove.ariaPressed === "true";
    arm(!confirmed);
    if (!confirmed || !shown) return;
    await session.change("DELETE", route`entities/${shown.id}`);
    session.set({ selected: wholeWorld });
  }

  function show(id: string, detail?: Detail): void {
    session.set({ detail: detail && { ...detail, id } });
    if (shown?.id !== id) {
      shown = { ...sheet(session, id, () => edits++), id };
      body.replaceChildren(shown.element);
      arm(false);
    }
    setText(gone, detail ? "" : `Entity ${id} is not alive.`);
    remove.hidden = !detail || id === wholeWorld || session.room.replay;
    [why.hidden, shown.element.inert] = [!detail?.why, !detail];
    const [name, kind] = [String(detail?.traits?.Name ?? ""), detail?.kind ?? ""];
    fill(title, [id, name, kind], () =>
      id === wholeWorld
        ? [h("span", "title", "World"), h("span", "muted", "Select an entity to edit it")]
        : [
            swatch(session.colorOf(kind)),
            h("span", "title", name || kind || "entity"),
            h("code", "muted", `${name ? kind : ""} ${id}`),
          ],
    );
    if (!detail) return;
    why.className = detail.sees ? "has" : "lacks";
    fill(why, [state.client, detail.sees, detail.why], () => [
      h("b", "", `${state.client} ${detail.sees ? "has" : "lacks"} this entity`),
      h("p", "", detail.why),
    ]);
    shown.show(detail);
  }

  session.poll(100, ["selected", "client", "changes"], async () => {
    const [id, before] = [state.selected, edits];
    const detail = await session.get<Detail>(route`entities/${id}`, { client: state.client }).catch((error: unknown) => {
      if (error instanceof Refusal && error.status === 404) return undefined;
      throw error;
    });
    // An answer from before an edit would show the old value for a moment.
    if (id === state.selected && before === edits) show(id, detail);
  });
  remove.hidden = true;
  return h("aside", "right", h("header", "", title, remove), gone, why, body);
}
