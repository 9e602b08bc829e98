import type { Vec2 } from "tickwire";
import { make } from "./dom";

/** How far a thumb moves for full speed, and before it counts at all, in pixels. */
const reach = 44;
const slack = 8;

/** The keyboard, and a stick that appears wherever a finger drags on the surface. A tap is still a click. */
export class Controls {
  private readonly down = new Set<string>();
  private readonly handlers = new Map<string, () => void>();
  private readonly stick = make("div", { className: "stick", hidden: true });
  private finger: PointerEvent | undefined;
  private tilt: Vec2 = { X: 0, Y: 0 };

  constructor(surface: HTMLElement) {
    document.body.append(this.stick);
    addEventListener("keydown", (event) => this.press(event));
    addEventListener("keyup", (event) => this.down.delete(event.code));
    addEventListener("blur", () => this.down.clear());
    surface.addEventListener("pointerdown", (event) => {
      if (event.pointerType !== "mouse") this.finger ??= event;
    });
    surface.addEventListener("pointermove", (event) => this.drag(event));
    surface.addEventListener("pointerup", (event) => this.lift(event));
    surface.addEventListener("pointercancel", (event) => this.lift(event));
  }

  /** Where WASD, the arrows or the stick point: +X is right, +Y is down the screen, and the length is at most 1. */
  direction(): Vec2 {
    const X = this.tilt.X + Number(this.held("KeyD", "ArrowRight")) - Number(this.held("KeyA", "ArrowLeft"));
    const Y = this.tilt.Y + Number(this.held("KeyS", "ArrowDown")) - Number(this.held("KeyW", "ArrowUp"));
    const length = Math.max(1, Math.hypot(X, Y));
    return { X: X / length, Y: Y / length };
  }

  /** Whether any of these keys is down, by `KeyboardEvent.code`. */
  held(...codes: string[]): boolean {
    return codes.some((code) => this.down.has(code));
  }

  /** Sets what a press of a key does. */
  onKey(code: string, handle: () => void): void {
    this.handlers.set(code, handle);
  }

  private press(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey || belongsToControl(event)) return;
    this.down.add(event.code);
    const handle = this.handlers.get(event.code);
    if (handle || event.code.startsWith("Arrow")) event.preventDefault();
    if (!event.repeat) handle?.();
  }

  private drag(event: PointerEvent): void {
    if (event.pointerId !== this.finger?.pointerId) return;
    const x = event.clientX - this.finger.clientX;
    const y = event.clientY - this.finger.clientY;
    const length = Math.hypot(x, y);
    const scale = length < slack ? 0 : 1 / Math.max(length, reach);
    this.tilt = { X: x * scale, Y: y * scale };
    if (scale > 0) this.stick.hidden = false;
    const { style } = this.stick;
    style.left = `${this.finger.clientX}px`;
    style.top = `${this.finger.clientY}px`;
    style.setProperty("--x", `${this.tilt.X * reach}px`);
    style.setProperty("--y", `${this.tilt.Y * reach}px`);
  }

  private lift(event: PointerEvent): void {
    if (event.pointerId !== this.finger?.pointerId) return;
    this.finger = undefined;
    this.tilt = { X: 0, Y: 0 };
    this.stick.hidden = true;
  }
}

/** A focused text field keeps every key, and other controls the keys that work them. */
function belongsToControl(event: KeyboardEvent): boolean {
  const target = event.composedPath()[0];
  if (!(target instanceof Element)) return false;
  if (target.matches("textarea, select, input:not([type=range], [type=checkbox], [type=radio], [type=color])")) return true;
  if (event.code.startsWith("Arrow")) return target.matches("[type=range], [type=radio]");
  return (event.code === "Space" || event.code === "Enter") && target.matches("a, button, input, summary");
}
