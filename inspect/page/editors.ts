import { route } from "./api";
import { attempt, button, fill, h, option, setText } from "./dom";
import { type Editor, live, numberBox, textBox, together, type Write } from "./inputs";
import { fromEuler, toEuler } from "./loose";
import { pick } from "./picker";
import type { Session } from "./session";
import type { Loose, Shape } from "./types";

/** An integer with a wider range than this gets no slider. */
const maxSlid = 1024;

/** Returns the editor of a value that fits on a line. */
export function editorFor(session: Session, shape: Shape, write: Write): Editor {
  switch (shape.sort) {
    case "bool":
      return toggle(write);
    case "int":
    case "float":
      return number(shape, write);
    case "angle":
      return angle(shape, write);
    case "vec2":
    case "vec3":
      return axes(shape.fields ?? [], (value, axis) => write(value, [shape.fields?.[axis]?.name ?? ""]));
    case "quat":
      return rotation(write);
    case "color":
      return color(write);
    case "entity":
      return reference(session, write);
    case "constant":
      return choice(write, async () => ["", ...(await session.get<string[]>(route`constants/${shape.table ?? ""}`))]);
    case "choice":
      return choice(write, async () => shape.choices ?? []);
    case "opaque":
      return { element: h("span", "muted", "only code can reach it"), show() {} };
  }
  const box = textBox(write);
  return {
    element: box.element,
    show(value) {
      box.show(value);
      box.element.placeholder = value === null ? "too large to show" : shape.sort === "bytes" ? "base64" : "";
    },
  };
}

function toggle(write: Write): Editor {
  const input = h("input", { type: "checkbox", role: "switch" });
  return live(
    input,
    () => write(input.checked),
    (value) => Object.assign(input, { checked: value === true }),
  );
}

function number(shape: Shape, write: Write): Editor {
  const [box, { min, max }] = [numberBox(shape, write), shape];
  if (min === undefined || max === undefined || (shape.sort === "int" && max - min > maxSlid)) return box;
  const step = shape.step && (max - min) / shape.step <= maxSlid ? Number(shape.step.toPrecision(12)) : "any";
  const input = h("input", { type: "range", min: String(min), max: String(max), step: String(step), tabIndex: -1 });
  const slide = (): Promise<boolean> => {
    const value = Math.min(Math.max(Number(input.valueAsNumber.toPrecision(6)), min), max);
    box.revert();
    box.show(value);
    return write(value);
  };
  return together(
    live(input, slide, (value) => Object.assign(input, { value })),
    box,
  );
}

/** Angles are stored in radians, and edited in degrees. */
function angle(shape: Shape, write: Write): Editor {
  const degrees = (radians: number): number => Number(((radians * 180) / Math.PI).toFixed(2));
  const inner = number(
    { sort: "float", min: degrees(shape.min ?? -Math.PI), max: degrees(shape.max ?? Math.PI), step: 1 },
    (value) => write(value === undefined || Number.isNaN(Number(value)) ? value : `${value}deg`),
  );
  inner.element.append(h("span", "muted", "°"));
  return {
    element: inner.element,
    show: (value) => inner.show(typeof value === "number" ? degrees(value) : String(value).replace("deg", "")),
  };
}

function axes(shapes: Shape[], write: (value: Loose | undefined, axis: number) => Promise<boolean>): Editor {
  const element = h("div", "editor");
  const boxes = shapes.map((shape, i) => {
    const handle = h("b", { className: `axis-${i}`, title: "Drag to change" }, shape.name);
    const box = numberBox(shape, (value) => write(value, i), handle);
    box.element.ariaLabel = shape.name ?? "";
    element.append(h("span", "axis", handle, box.element));
    return box;
  });
  return {
    element,
    show(value) {
      for (const [i, box] of boxes.entries()) box.show((value as Loose[])[i] ?? 0);
    },
  };
}

function rotation(write: Write): Editor {
  let angles = [0, 0, 0];
  const shapes = ["X", "Y", "Z"].map((name): Shape => ({ name: `${name}°`, sort: "float", step: 1 }));
  const inner = axes(shapes, (value, axis) =>
    write(value === undefined || Number.isNaN(Number(value)) ? value : fromEuler(angles.with(axis, Number(value)))),
  );
  inner.element.title = "Degrees about X, then Y, then Z";
  return {
    element: inner.element,
    show(value) {
      if (Array.isArray(value)) angles = toEuler(value.map(Number));
      inner.show(angles.map((angle) => Number(angle.toFixed(1))));
    },
  };
}

function color(write: Write): Editor {
  const [well, opacity] = [
    h("input", { type: "color" }),
    h("input", { type: "range", max: "255", title: "Opacity", tabIndex: -1 }),
  ];
  const send = (): Promise<boolean> => {
    box.revert();
    return write(well.value + opacity.valueAsNumber.toString(16).padStart(2, "0"));
  };
  const box = textBox(write);
  box.element.classList.add("number");
  return together(
    live(
      well,
      send,
      (value) => well.value === String(value).slice(0, 7) || Object.assign(well, { value: String(value).slice(0, 7) }),
    ),
    live(opacity, send, (value) => Object.assign(opacity, { value: Number.parseInt(String(value).slice(7) || "ff", 16) })),
    box,
  );
}

function choice(write: Write, load: () => Promise<string[]>): Editor {
  const select = h("select");
  let [names, current]: [string[] | undefined, string] = [undefined, ""];
  const draw = (): void => {
    const all = [...new Set([...(names ?? []), current])];
    fill(select, all, () => all.map((name) => option(name, name || "none")));
    if (select.value !== current) select.value = current;
  };
  // A table may be long, and may grow, so it is fetched when someone reaches for it.
  select.onpointerenter = select.onfocus = () =>
    attempt(async () => {
      names = await load();
      draw();
    });
  return live(
    select,
    () => write(select.value),
    (value) => {
      current = String(value ?? "");
      draw();
    },
  );
}

function reference(session: Session, write: Write): Editor {
  let [id, picked] = ["", ""];
  const choose = (handle: string, label: string): void => {
    picked = label;
    write(handle);
  };
  const chosen = button("", "Choose an entity", () => pick(session, choose), "reference grow");
  // A link is not disabled with its fields, as in a replay.
  const visit = h("a", { href: "#", title: "Go to it" }, "→");
  visit.onclick = (event) => {
    event.preventDefault();
    session.reveal(id);
  };
  return {
    element: h("div", "editor", chosen, visit),
    show(value) {
      id = String(value ?? "");
      setText(chosen, id ? `${session.state.detail?.labels[id] ?? picked}  ${id}` : "none");
      visit.hidden = !id;
    },
  };
}
