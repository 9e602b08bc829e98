import { h } from "./dom";
import { brief } from "./format";
import type { Loose, Shape } from "./types";

export interface Editor {
  element: HTMLElement;
  /** Shows the value as it is now, unless someone is changing it. */
  show(value: Loose): void;
}

/** Writes a value, or a part of it, and says whether it was accepted. With no value, it only clears the error. */
export type Write = (value?: Loose, path?: string[]) => Promise<boolean>;

export interface Box extends Editor {
  element: HTMLInputElement;
  /** Drops what has been typed. */
  revert(): void;
}

/** Text is written on Enter or on leaving the box. If it is refused it stays, until Escape. */
export function textBox(write: Write, format: (value: Loose) => string = (value) => String(value ?? "")): Box {
  const element = h("input", { type: "text", spellcheck: false, autocomplete: "off" });
  let [current, typed, held] = ["", false, false];
  const setTyped = (now: boolean): void => {
    typed = held = now;
    element.dataset.typed = String(now);
  };
  const revert = (): void => {
    element.value = current;
    setTyped(false);
  };
  const commit = async (): Promise<void> => {
    const text = element.value;
    if (typed && (await write(text)) && element.value === text) setTyped(false);
  };
  element.oninput = () => setTyped(true);
  element.onfocus = element.onpointerdown = () => {
    held = true;
  };
  element.onblur = () => {
    held = false;
    commit();
  };
  element.onkeydown = (event) => {
    held = !(event.key === "z" && (event.ctrlKey || event.metaKey));
    if (event.key === "Enter" && !event.isComposing) commit();
    if (event.key !== "Escape") return;
    revert();
    element.blur();
    write();
  };
  return {
    element,
    revert,
    show(value) {
      current = format(value);
      if (!typed && !(held && document.activeElement === element) && element.value !== current) element.value = current;
    },
  };
}

/** Wraps a control that is written as it moves. */
export function live(element: HTMLInputElement | HTMLSelectElement, write: () => Promise<boolean>, show: Editor["show"]): Editor {
  let [writing, pressed] = [0, false];
  element.oninput = async () => {
    writing++;
    await write();
    writing--;
  };
  if (element.type === "range") {
    element.onpointerdown = () => {
      pressed = true;
    };
    element.onpointerup =
      element.onpointercancel =
      element.onblur =
        () => {
          pressed = false;
        };
  }
  return { element, show: (value) => writing || pressed || show(value) };
}

/** A box for a number. The arrow keys step it, and so does dragging its handle. */
export function numberBox(shape: Shape, write: Write, handle?: HTMLElement): Box {
  const box = textBox(write, (value) =>
    typeof value === "number" ? brief(Math.abs(value) < 1e-9 ? 0 : value, digitsFor(value)) : String(value),
  );
  const step = shape.sort === "int" ? 1 : Math.max(10 ** Math.round(Math.log10(shape.step || 0.1)), shape.step || 0, 0.01);
  const nudge = (from: number, steps: number): void => {
    const to = Math.min(Math.max(from + steps * step, shape.min ?? -Infinity), shape.max ?? Infinity);
    if (Number.isNaN(to) || Math.abs(to) > Number.MAX_SAFE_INTEGER) return;
    box.revert();
    box.element.value = brief(to, 7);
    write(box.element.value);
  };
  box.element.classList.add("number");
  box.element.title = shape.min === undefined ? "" : `${shape.min} to ${shape.max}`;
  box.element.addEventListener("keydown", (event) => {
    const sign = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!sign) return;
    event.preventDefault();
    nudge(Number(box.element.value), sign * (event.shiftKey ? 10 : 1));
  });
  if (handle) {
    handle.onpointerdown = (down) => {
      if (box.element.matches(":disabled")) return;
      const from = Number(box.element.value);
      handle.setPointerCapture(down.pointerId);
      handle.onpointermove = (move) => nudge(from, Math.round(move.clientX - down.clientX) * (move.shiftKey ? 10 : 1));
    };
    handle.onlostpointercapture = () => {
      handle.onpointermove = null;
    };
  }
  return box;
}

/** Keeps two decimals of a large number, and five digits of a small one. */
function digitsFor(n: number): number {
  return Math.min(Math.max(Math.ceil(Math.log10(Math.abs(n) + 1)) + 2, 5), 17);
}

/** Shows one value in several editors, side by side. */
export function together(...editors: Editor[]): Editor {
  return {
    element: h("div", "editor", ...editors.map(({ element }) => element)),
    show(value) {
      for (const editor of editors) editor.show(value);
    },
  };
}
