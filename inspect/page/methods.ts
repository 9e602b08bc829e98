import { route } from "./api";
import { button, h, messageOf } from "./dom";
import { field } from "./fields";
import { blank, withPart } from "./loose";
import type { Session } from "./session";
import type { Loose, Method } from "./types";

/** A form that calls one of the game's methods. */
export function methodForm(session: Session, id: string, method: Method): HTMLElement {
  const values = method.arguments.map(blank);
  const result = h("p", { role: "status" });
  const rows = method.arguments.map((shape, i) => {
    const store = async (path: string[], value: Loose): Promise<void> => {
      values[i] = withPart(values[i], path, value);
      row.show(values[i]);
    };
    const row = field(
      { session, path: `${method.name}.${i + 1}`, store, outer: shape },
      shape,
      shape.goType?.replace(/^\w+\./, "") ?? "",
    );
    row.show(values[i] ?? null);
    return row.element;
  });
  const run = async (): Promise<void> => {
    try {
      const body = { on: method.on, arguments: values };
      const answer = await session.change<{ result?: Loose }>("POST", route`entities/${id}/methods/${method.name}`, body);
      Object.assign(result, {
        className: "result",
        textContent: "result" in answer ? `→ ${JSON.stringify(answer.result)}` : "Done.",
      });
    } catch (error) {
      Object.assign(result, { className: "problem", textContent: messageOf(error) });
    }
  };
  const summary = h("summary", { title: method.help }, h("code", "", `${method.name}()`), h("span", "muted grow", method.help));
  const call = h("div", "editor", button("Call", "", run), result);
  return h("details", "method", summary, h("p", "muted", method.help), ...rows, call);
}
