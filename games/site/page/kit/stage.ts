/** A canvas that is drawn on in CSS pixels, and has as many real ones as the device. */
export class Stage {
  readonly context: CanvasRenderingContext2D;
  width = 0;
  height = 0;

  constructor(readonly canvas: HTMLCanvasElement) {
    const context = canvas.getContext("2d");
    if (!context) throw new Error("this browser cannot draw on a canvas");
    this.context = context;
    const measure = (): void => {
      this.width = canvas.clientWidth;
      this.height = canvas.clientHeight;
    };
    new ResizeObserver(measure).observe(canvas);
    measure();
  }

  /** Starts a frame: fits the canvas, resets the transform and clears it, to a colour if one is given. */
  begin(background?: string): CanvasRenderingContext2D {
    const { canvas, context } = this;
    const width = Math.max(1, Math.round(this.width * devicePixelRatio));
    const height = Math.max(1, Math.round(this.height * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.resetTransform();
    context.globalAlpha = 1;
    if (background) {
      context.fillStyle = background;
      context.fillRect(0, 0, width, height);
    } else {
      context.clearRect(0, 0, width, height);
    }
    context.scale(devicePixelRatio, devicePixelRatio);
    return context;
  }
}

/** Calls `frame` once for each frame, with the seconds since the last (at most 0.1), until it returns false. */
export function everyFrame(frame: (dt: number) => unknown): void {
  let last: number | undefined;
  requestAnimationFrame(function next(now: number): void {
    const dt = Math.min((now - (last ?? now)) / 1000, 0.1);
    last = now;
    if (frame(dt) !== false) requestAnimationFrame(next);
  });
}
