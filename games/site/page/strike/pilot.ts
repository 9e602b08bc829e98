import { clamp } from "../kit";
import type { Controls } from "./game";
import { wrap } from "./gl/math";
import type { Moment } from "./moment";
import { type Client, Item, Phase, Side } from "./terms";

/** Counter-Strike's 0.022° for each count of the mouse, so that a player's sensitivity carries over. */
const turnPerCount = (0.022 * Math.PI) / 180;
const scopedShare = 0.3;
const maxPitch = 1.57;
/** The arrow keys, and a free pointer at the window's edge, turn by so many radians a second. */
const keyTurn = 2.2;
const edge = 0.04;

/** The keys and the mouse. Each event sets the input at once, so a tap between frames counts, and with its own aim. */
export class Pilot {
  yaw = 0;
  pitch = 0;
  sensitivity = 2.5;
  scoped = false;
  /** Whether the mouse is the game's: locked or, where the browser refuses that, free. */
  engaged = false;
  /** While the buy menu is open it has the pointer and the digits. */
  shopping = false;
  onKey: (code: string) => void = () => {};
  onClick: (button: number) => void = () => {};
  private readonly down = new Set<string>();
  private pointerX = 0.5;
  private life = "";
  private wheeled = 0;

  constructor(
    private readonly client: Client,
    private readonly canvas: HTMLCanvasElement,
  ) {
    addEventListener("keydown", (event) => this.press(event));
    addEventListener("keyup", (event) => this.set(event.code, false));
    addEventListener("blur", () => this.release());
    addEventListener("mouseup", (event) => this.set(`Mouse${event.button}`, false));
    addEventListener("mousemove", (event) => this.aim(event));
    addEventListener("contextmenu", (event) => this.engaged && event.preventDefault());
    canvas.addEventListener("mousedown", (event) => this.click(event));
    canvas.addEventListener("wheel", (event) => this.scroll(event), { passive: true });
    document.addEventListener("pointerlockchange", () => {
      if (this.locked && (this.shopping || !this.engaged)) document.exitPointerLock();
      else if (!this.locked && !this.shopping) this.release();
    });
  }

  get locked(): boolean {
    return document.pointerLockElement === this.canvas;
  }

  held(code: string): boolean {
    return this.down.has(code);
  }

  engage(): void {
    [this.engaged, this.shopping] = [true, false];
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    if (!this.locked) void this.lock();
  }

  private async lock(): Promise<void> {
    for (const unadjustedMovement of [true, false]) {
      try {
        return await this.canvas.requestPointerLock({ unadjustedMovement });
      } catch {
        // Not every system has raw movement. With no lock at all, the free pointer aims.
      }
    }
  }

  release(): void {
    [this.engaged, this.shopping] = [false, false];
    this.down.clear();
    this.send();
    if (this.locked) document.exitPointerLock();
  }

  shop(): void {
    this.shopping = true;
    if (this.locked) document.exitPointerLock();
  }

  input(): Controls {
    const is = (code: string): boolean => this.held(code);
    return {
      Forward: Number(is("KeyW")) - Number(is("KeyS")),
      Right: Number(is("KeyD")) - Number(is("KeyA")),
      Yaw: this.yaw,
      Pitch: this.pitch,
      Jump: is("Space"),
      Use: is("KeyE"),
      Fire: is("Mouse0"),
      Trigger: is("Mouse0"),
      Reload: is("KeyR"),
      Next: is("WheelDown"),
      Previous: is("WheelUp"),
      Draw: [1, 2, 3, 4].map((slot) => is(`Digit${slot}`)),
    };
  }

  update({ match, alive, own, seat }: Moment, dt: number): void {
    // The input overwrites the yaw that a respawn sets, so the page has to notice the respawn and turn by itself.
    const life = `${alive} ${seat.Side} ${match.Round} ${match.Phase === Phase.warmUp}`;
    if (life !== this.life && alive) [this.yaw, this.pitch, this.scoped] = [seat.Side === Side.t ? 0 : Math.PI, 0, false];
    this.life = life;
    const { Holding, Reloading } = own.state.Body;
    this.scoped &&= alive && Holding === Item.awp && !Reloading;
    const free = this.engaged && !this.locked && !this.shopping;
    const right = this.held("ArrowRight") || (free && this.pointerX > 1 - edge);
    const left = this.held("ArrowLeft") || (free && this.pointerX < edge);
    const rise = Number(this.held("ArrowUp")) - Number(this.held("ArrowDown"));
    this.turn((Number(right) - Number(left)) * keyTurn * dt, (rise * keyTurn * dt) / 2);
  }

  private turn(right: number, rise: number): void {
    const share = this.scoped ? scopedShare : 1;
    this.yaw = wrap(this.yaw + right * share);
    this.pitch = clamp(this.pitch + rise * share, -maxPitch, maxPitch);
  }

  private aim(event: MouseEvent): void {
    this.pointerX = event.clientX / innerWidth;
    const rate = turnPerCount * this.sensitivity;
    if (this.engaged && !this.shopping) this.turn(event.movementX * rate, -event.movementY * rate);
  }

  private press(event: KeyboardEvent): void {
    if (!this.engaged || event.ctrlKey || event.metaKey || event.altKey || /^F\d/.test(event.code)) return;
    event.preventDefault();
    if (event.repeat) return;
    if (!(this.shopping && event.code.startsWith("Digit"))) this.set(event.code, true);
    this.onKey(event.code);
  }

  private click({ button }: MouseEvent): void {
    const playing = this.engaged && !this.shopping;
    if (playing) {
      this.set(`Mouse${button}`, true);
      if (button === 2) this.scoped = !this.scoped;
      this.onClick(button);
    }
    this.engage();
  }

  private scroll({ deltaY, timeStamp }: WheelEvent): void {
    // A touchpad sends dozens for one stroke.
    if (!this.engaged || !deltaY || timeStamp - this.wheeled < 120) return;
    this.wheeled = timeStamp;
    for (const down of [true, false]) this.set(deltaY > 0 ? "WheelDown" : "WheelUp", down);
  }

  private set(code: string, down: boolean): void {
    if (down) this.down.add(code);
    else this.down.delete(code);
    this.send();
  }

  private send(): void {
    if (this.client.status === "connected") this.client.setInput(this.input());
  }
}
