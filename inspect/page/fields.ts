import { button, h, messageOf, setText } from "./dom";
import { editorFor } from "./editors";
import type { Editor, Write } from "./inputs";
import { blank, entriesOf, withPart } from "./loose";
import { latest } from "./poll";
import type { Session } from "./session";
import type { Loose, Shape } from "./types";

/** Stores the part of a value at a path, or throws why not. */
export type Store = (path: string[], value: Loose) => Promise<unknown>;

export interface Site {
  session: Session;
  /** As in Claim.Worth. */
  path: string;
  store: Store;
  /** What it is a part of, whose badges are not repeated. */
  outer?: Shape;
}

/** A collection that is longer than this starts folded. */
const maxUnfolded = 6;

const audiences: Record<string, string> = {
  owner: "Sent only to its owner",
  team: "Sent only to its owner and team",
  others: "Sent only to those outside its team",
  server: "Stays on the server",
};

export function badges(shape: Shape, outer?: Shape): HTMLElement[] {
  const { audience = "all" } = shape;
  const all: [unknown, string, string][] = [
    [
      audience !== "all" && audience !== outer?.audience,
      audience === "server" ? "not replicated" : `to=${audience}`,
      audiences[audience] ?? "",
    ],
    [shape.once && !outer?.once, "once", "Sent when the entity is created, and never again"],
    [shape.fromOwner && !outer?.fromOwner, "from=owner", "Its owner's client writes it"],
  ];
  return all.filter(([shown]) => shown).map(([, text, title]) => h("span", { className: "badge", title }, text));
}

function below(site: Site, outer: Shape, name: string): Site {
  return { ...site, outer, path: `${site.path}.${name}`, store: (path, value) => site.store([name, ...path], value) };
}

/** Returns the rows of a struct's fields, or else one row. */
export function fieldsOf(site: Site, shape: Shape): Editor {
  if (shape.sort !== "struct") return field({ ...site, outer: shape }, shape, "value");
  const rows = new Map(
    (shape.fields ?? []).map((part) => [part.name, field(below(site, shape, part.name ?? ""), part, part.name ?? "")]),
  );
  return {
    element: h("div", "fields", ...[...rows.values()].map(({ element }) => element)),
    show(value) {
      for (const [name, part] of entriesOf(value)) rows.get(name)?.show(part);
    },
  };
}

/** Returns a labelled editor, with a place for its error, and for why a client is not sent it. */
export function field(site: Site, shape: Shape, name: string, remove?: () => unknown): Editor {
  const [problem, hidden] = [h("p", { className: "problem", role: "alert" }), h("p", "withheld")];
  const senders = new Map<string, (value: Loose) => Promise<void>>();
  const write: Write = async (value, path = []) => {
    const send =
      senders.get(path.join()) ??
      latest(async (value: Loose) => setText(problem, await site.store(path, value).then(() => "", messageOf)));
    senders.set(path.join(), send);
    if (value === undefined) setText(problem, "");
    else await send(value);
    return problem.textContent === "";
  };
  const label = h(
    "span",
    { className: "name", title: `${name} ${shape.goType ?? ""}` },
    h("span", "", name),
    ...badges(shape, site.outer),
  );
  const cross = remove && button("×", "Remove", remove, "quiet");
  const element = h("div", "field");
  element.dataset.path = site.path;
  let editor: Editor;
  if (["struct", "array", "list", "map"].includes(shape.sort)) {
    editor = nested(site, shape, write, label, cross);
    element.append(editor.element);
  } else {
    editor = editorFor(site.session, shape, write);
    element.append(h("div", "line", label, editor.element, cross));
    for (const control of element.querySelectorAll("input, select"))
      control.ariaLabel = `${site.path} ${control.ariaLabel ?? ""}`.trim();
  }
  element.append(problem, hidden);
  return {
    element,
    show(value) {
      const why = site.session.state.detail?.hidden?.[site.path];
      setText(hidden, why && site.path.includes(".") ? `Not sent: ${why}.` : "");
      editor.show(value);
    },
  };
}

/** What is folded is not drawn, so that a large value costs nothing until it is opened. */
function nested(site: Site, shape: Shape, write: Write, label: HTMLElement, cross?: HTMLElement): Editor {
  const size = h("span", "muted grow");
  const element = h("details", "", h("summary", "", label, size, cross));
  let [inner, last]: [Editor | undefined, Loose | undefined] = [undefined, undefined];
  const draw = (): void => {
    if (!element.open || last === null || last === undefined) return;
    inner ??= shape.sort === "struct" ? fieldsOf(site, shape) : collection(site, shape, write);
    if (!inner.element.parentNode) element.append(inner.element);
    inner.show(last);
  };
  element.ontoggle = draw;
  return {
    element,
    show(value) {
      const { length } = entriesOf(value);
      if (last === undefined) element.open = shape.sort === "struct" ? shape.name !== undefined : length <= maxUnfolded;
      const most = shape.maxLength && shape.sort !== "array" ? ` of ${shape.maxLength}` : "";
      const gist = entriesOf(value).flatMap(([, part]) => (typeof part === "object" || part === "" ? [] : [part]));
      setText(
        size,
        value === null
          ? "too large to show: use the console"
          : shape.sort !== "struct"
            ? length + most
            : element.open
              ? ""
              : gist.join(", "),
      );
      if (inner) inner.element.hidden = value === null;
      last = value;
      draw();
    },
  };
}

function collection(site: Site, shape: Shape, write: Write): Editor {
  const item = shape.element as Shape;
  const [rows, list] = [new Map<string, Editor>(), h("div")];
  let [whole, newKey]: [Loose, Loose] = [null, shape.key ? blank(shape.key) : ""];
  const without = (key: string): Loose => {
    const kept = entriesOf(whole).filter(([other]) => other !== key);
    return shape.key ? Object.fromEntries(kept) : kept.map(([, value]) => value);
  };
  const rowFor = (key: string): Editor => {
    const place = below(site, shape, key);
    // The server cannot name such an entry alone.
    if (shape.key?.sort === "constant") place.store = (path, value) => site.store([], withPart(whole, [key, ...path], value));
    return field(place, item, key, shape.sort === "array" ? undefined : () => write(without(key)));
  };
  const keyEditor: Editor | undefined =
    shape.key &&
    editorFor(site.session, shape.key, async (value) => {
      newKey = value ?? newKey;
      keyEditor?.show(newKey);
      return true;
    });
  keyEditor?.show(newKey);
  const added = (): Loose =>
    shape.key ? Object.fromEntries([[String(newKey), blank(item)], ...entriesOf(whole)]) : [...(whole as Loose[]), blank(item)];
  const add = button(shape.key ? "Add key" : "Add item", "", () => write(added()));
  return {
    element: h("div", "fields", list, shape.sort !== "array" && h("div", "editor adder", keyEditor?.element, add)),
    show(value) {
      whole = value;
      const entries = new Map(entriesOf(value));
      for (const [key, row] of rows) if (!entries.has(key) && rows.delete(key)) row.element.remove();
      for (const [key, part] of entries) {
        const row = rows.get(key) ?? rowFor(key);
        if (!rows.has(key)) list.append(row.element);
        rows.set(key, row);
        row.show(part);
      }
    },
  };
}
