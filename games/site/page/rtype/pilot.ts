import { type Controls, find } from "../kit";
import type { Game } from "./game";

/** A ship crosses the field in two seconds, so a key starts it gently, for fine aim. */
const startShare = 0.35;
const rampMs = 260;

/** Turns the keys, the stick and the buttons into input. */
export class Pilot {
  private restedAt = 0;
  private touching = false;
  /** Presses since the last frame, which may be over already. */
  private fired = false;
  private dropped = false;

  constructor(private readonly controls: Controls) {
    const drop = (): void => {
      this.dropped = true;
    };
    controls.onKey("KeyE", drop);
    find("#drop", HTMLButtonElement).addEventListener("pointerdown", drop);
    controls.onKey("Space", () => {
      this.fired = true;
    });
    const fire = find("#fire", HTMLButtonElement);
    for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
      fire.addEventListener(type, () => {
        this.touching = type === "pointerdown";
        this.fired ||= this.touching;
      });
    }
    fire.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  input(): Partial<Game["input"]> {
    const { X, Y } = this.controls.direction();
    const [now, tilt] = [performance.now(), Math.hypot(X, Y)];
    if (tilt === 0) this.restedAt = now;
    const ramp = this.controls.held("ShiftLeft", "ShiftRight") ? 0 : Math.min((now - this.restedAt) / rampMs, 1);
    // Each axis has the full speed, as for the original client.
    const scale = tilt && ((startShare + (1 - startShare) * ramp) * tilt * tilt) / Math.max(Math.abs(X), Math.abs(Y));
    const input = {
      Move: { X: X * scale, Y: Y * scale },
      Fire: this.fired || this.touching || this.controls.held("Space"),
      Drop: this.dropped,
    };
    this.fired = this.dropped = false;
    return input;
  }
}
