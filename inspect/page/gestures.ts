import type { Camera, Pair } from "./camera";

export interface Gestures {
  /** Returns what moves the thing at a pixel, if there is one to move. Otherwise a drag pans. */
  grab(pixel: Pair): { move(at: Pair): void; drop(): void } | undefined;
  click(pixel: Pair, event: PointerEvent): void;
  hover(pixel?: Pair): void;
  panned(): void;
}

/** A press that moves no further than this is a click. */
const slack = 4;

export function listen(camera: Camera, gestures: Gestures): void {
  const { canvas } = camera;
  const pixelOf = (event: MouseEvent): Pair => [event.offsetX, event.offsetY];
  let press: { pixel: Pair; at: Pair; held: ReturnType<Gestures["grab"]>; moved: boolean } | undefined;

  canvas.onpointerdown = (event) => {
    if (event.button > 1) return;
    const pixel = pixelOf(event);
    canvas.setPointerCapture(event.pointerId);
    press = { pixel, at: camera.toWorld(pixel), held: event.button === 0 ? gestures.grab(pixel) : undefined, moved: false };
  };
  canvas.onpointermove = (event) => {
    const pixel = pixelOf(event);
    if (!press) return gestures.hover(pixel);
    press.moved ||= Math.hypot(pixel[0] - press.pixel[0], pixel[1] - press.pixel[1]) > slack;
    if (!press.moved) return;
    gestures.hover();
    if (press.held) return press.held.move(camera.toWorld(pixel));
    camera.pin(press.at, pixel);
    gestures.panned();
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (press?.moved) press.held?.drop();
    else if (press && event.type === "pointerup" && event.button === 0) gestures.click(pixelOf(event), event);
    press = undefined;
  };
  canvas.onpointerleave = () => gestures.hover();
  const zoom = (event: WheelEvent): void => {
    event.preventDefault();
    // A pinch comes as a wheel with Ctrl, in small steps.
    const pace = event.deltaMode ? 0.06 : event.ctrlKey ? 0.01 : 0.002;
    camera.zoom(Math.exp(-event.deltaY * pace), pixelOf(event));
    gestures.panned();
  };
  canvas.addEventListener("wheel", zoom, { passive: false });
}
