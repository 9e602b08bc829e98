import { route } from "./api";
import { attempt, button, fill, h, option, setText } from "./dom";
import { badges, fieldsOf, type Store } from "./fields";
import type { Editor } from "./inputs";
import { blank, partOf } from "./loose";
import { methodForm } from "./methods";
import { type Session, wholeWorld } from "./session";
import type { Detail, Loose, Shape } from "./types";

const traits: Shape = {
  sort: "struct",
  fields: [
    { name: "Name", sort: "string" },
    { name: "Parent", sort: "entity" },
    { name: "Holder", sort: "entity" },
    { name: "Owner", sort: "string", goType: "(a player's id)" },
    { name: "Team", sort: "int", min: 0, max: 65535 },
    { name: "Zone", sort: "int", min: 0, max: 2 ** 32 - 1 },
    { name: "Radius", sort: "float" },
    { name: "Priority", sort: "float" },
    { name: "Visibility", sort: "choice", choices: ["Nearby", "Always", "OwnerOnly"] },
    { name: "Prediction", sort: "choice", choices: ["Inherited", "PredictedByOwner", "PredictedByAll", "Unpredicted"] },
  ],
};

/** The groups that the viewer has folded stay so for every entity. */
const folded = new Set<string>();

function group(session: Session, name: string, extras: (HTMLElement | false)[], ...children: HTMLElement[]): HTMLElement {
  const summary = h("summary", "", h("h3", "", name), ...extras);
  const element = h("details", { className: "group", open: !folded.has(name) }, summary);
  element.append(h("fieldset", { disabled: session.room.replay }, ...children));
  element.ontoggle = () => (element.open ? folded.delete(name) : folded.add(name));
  return element;
}

/** Returns an entity's components, traits and methods. Editors are kept between refreshes, with what is typed in them. */
export function sheet(session: Session, id: string, edited: () => void): { element: HTMLElement; show(detail: Detail): void } {
  const types = session.catalog.types.filter((type) => type.global === (id === wholeWorld));
  const editable = id !== wholeWorld && !session.room.replay;
  const change = (method: string, path: string, body?: unknown): Promise<unknown> =>
    session.change(method, route`entities/${id}/` + path, body).finally(edited);
  let last: Detail | undefined;
  /** Writes a value, and notes how to write the old one back. */
  const replace = async (
    what: string,
    old: Loose | undefined,
    value: Loose,
    write: (value: Loose) => Promise<unknown>,
  ): Promise<void> => {
    await write(value);
    if (old !== undefined) session.undo.note(`${what} of ${id}`, () => write(old));
  };
  const attach = (name: string, value: Loose): Promise<unknown> => change("PUT", route`components/${name}`, { value });
  const detach = (name: string): Promise<unknown> => change("DELETE", route`components/${name}`);
  const methodsOf = (on: string): HTMLElement[] =>
    session.catalog.methods.filter((method) => method.on === on).map((method) => methodForm(session, id, method));

  function component(name: string, shape: Shape): Editor {
    const store: Store = (path, value) =>
      replace([name, ...path].join("."), partOf(last?.components[name], path), value, (value) =>
        change("PATCH", route`components/${name}`, { path, value }),
      );
    const discard = async (): Promise<void> => {
      const old = last?.components[name] ?? null;
      await detach(name);
      session.undo.note(`removing ${name} from ${id}`, () => attach(name, old));
    };
    const [fields, withheld] = [fieldsOf({ session, path: name, store }, shape), h("p", "withheld")];
    const remove = button("×", `Remove ${name}`, () => attempt(discard), "quiet");
    const own = id === wholeWorld ? [] : methodsOf(name);
    return {
      element: group(session, name, [...badges(shape), h("span", "grow"), editable && remove], withheld, fields.element, ...own),
      show(value) {
        const why = session.state.detail?.hidden?.[name];
        setText(withheld, why ? `Not sent: ${why}.` : "");
        fields.show(value);
      },
    };
  }

  const slots = types.map((type) => ({ ...type, place: h("div"), editor: undefined as Editor | undefined }));
  const adder = h("select", { ariaLabel: "Add a component", className: "add", hidden: !editable });
  adder.onchange = () => {
    const type = types.find(({ name }) => name === adder.value);
    adder.value = "";
    if (!type) return;
    const note = (): void => session.undo.note(`adding ${type.name} to ${id}`, () => detach(type.name));
    attempt(() => attach(type.name, blank(type.shape)).then(note));
  };
  const storeTrait: Store = ([name = ""], value) =>
    replace(name, last?.traits?.[name], value, (value) => change("POST", route`traits/${name}`, { value }));
  const own = fieldsOf({ session, path: "Traits", store: storeTrait }, traits);
  const element = h("div", "sheet", ...slots.map(({ place }) => place), adder);
  if (id !== wholeWorld) element.append(group(session, "Traits", [], own.element));
  else if (session.catalog.methods.some(({ on }) => on === "")) element.append(group(session, "Methods", [], ...methodsOf("")));

  return {
    element,
    show(detail) {
      last = detail;
      for (const slot of slots) {
        const value = detail.components[slot.name];
        if ((value === undefined) !== (slot.editor === undefined)) {
          slot.editor = slot.editor ? undefined : component(slot.name, slot.shape);
          slot.place.replaceChildren(slot.editor?.element ?? "");
        }
        slot.editor?.show(value ?? null);
      }
      const absent = slots.filter(({ editor }) => !editor).map(({ name }) => name);
      fill(adder, absent, () => [option("", "+ Add a component…"), ...absent.map((name) => option(name))]);
      own.show(detail.traits ?? null);
    },
  };
}
