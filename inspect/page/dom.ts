type Child = Node | string | false | undefined;
type Tags = HTMLElementTagNameMap;

/** Makes an element. Strings become text, and nothing on this page is ever parsed as HTML. */
export function h<Tag extends keyof Tags>(tag: Tag, props: string | Partial<Tags[Tag]> = "", ...children: Child[]): Tags[Tag] {
  const element = document.createElement(tag);
  Object.assign(element, typeof props === "string" ? props && { className: props } : props);
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

export function button(text: string, title: string, onclick: () => unknown, className = ""): HTMLButtonElement {
  return h("button", { type: "button", title, onclick, className }, text);
}

/** Leaves the same text alone, so that it stays selected. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

const keys = new WeakMap<Element, string>();

/** Replaces an element's children only when what they show has changed, so that clicks and open menus survive. */
export function fill(element: Element, key: unknown, children: () => Node[]): void {
  const text = JSON.stringify(key);
  if (keys.get(element) === text) return;
  keys.set(element, text);
  element.replaceChildren(...children());
}

export function option(value: string, text = value): HTMLOptionElement {
  return h("option", { value }, text);
}

export function swatch(color: string): HTMLElement {
  const element = h("i", "swatch");
  element.style.background = color;
  return element;
}

export function isTyping(event: Event): boolean {
  return event.target instanceof Element && event.target.matches("input, textarea, select");
}

/** Sizes a canvas to its box, and returns it cleared, in CSS pixels. */
export function prepare(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const [width, height] = [Math.round(canvas.clientWidth * devicePixelRatio), Math.round(canvas.clientHeight * devicePixelRatio)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "10px ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace";
  return pen;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const toasts = h("div", { className: "toasts", role: "status" });

export function toast(text: string, sort = ""): void {
  const note = h("p", sort, text);
  document.body.append(toasts);
  toasts.replaceChildren(note);
  setTimeout(() => note.remove(), sort ? 8000 : 5000);
}

/** Runs an action whose error has no better place than a toast. */
export async function attempt(action: () => Promise<unknown>): Promise<void> {
  try {
    await action();
  } catch (error) {
    toast(messageOf(error), "error");
  }
}

/** Shows a dialog until it is closed, or its backdrop is clicked. */
export function dialog(title: string, ...children: Child[]): HTMLDialogElement {
  const close = button("×", "Close", () => element.close(), "quiet");
  const element = h("dialog", "", h("div", "", h("header", "", h("h2", "", title), close), ...children));
  element.onclose = () => element.remove();
  element.onclick = (event) => event.target === element && element.close();
  document.body.append(element);
  element.showModal();
  return element;
}
