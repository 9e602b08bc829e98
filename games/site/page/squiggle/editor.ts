import type { Client, Entity, Vec2 } from "tickwire";
import { find, make, onSmallScreen, setText, toast } from "../kit";
import type { Game } from "./game";
import { type Knob, makeKnobs } from "./knobs";

type BallEntity = Entity<Game, "Ball" | "Transform">;

/** A panel for the ball within reach. It only proposes: the ball changes once the server has agreed. */
export class Editor {
  ball: BallEntity | undefined;
  private readonly knobs = makeKnobs().map((knob) => ({ ...knob, figure: make("span") }));
  /** The knobs that wait for an answer, and whether each has been moved again since. */
  private readonly waiting = new Map<Knob, boolean>();
  private chosenFrom: Vec2 = { X: Number.POSITIVE_INFINITY, Y: 0 };

  constructor(
    private readonly client: Client<Game>,
    private readonly panel: HTMLDetailsElement,
  ) {
    panel.open = !onSmallScreen();
    for (const knob of this.knobs) {
      knob.input.ariaLabel = knob.name;
      knob.input.addEventListener("input", () => this.propose(knob));
      // After a drag, the arrows go back to the game.
      knob.input.addEventListener("pointerup", () => knob.input.blur());
      find("div", HTMLElement, panel).append(make("label", {}, knob.name, knob.figure, knob.input));
    }
  }

  update(eye: Vec2, reach: number): void {
    this.choose(eye, reach);
    this.panel.hidden = !this.ball;
    if (!this.ball || !this.panel.open) return;
    for (const knob of this.knobs) {
      if (!this.waiting.has(knob) && !knob.input.matches(":active")) knob.show(this.ball.state);
      if (knob.input.type === "range") setText(knob.figure, knob.input.value);
    }
  }

  /** Takes the ball that looms largest, but keeps to one while the player stands still. */
  private choose(eye: Vec2, reach: number): void {
    const distance = ({ state: { Transform } }: BallEntity): number =>
      Math.hypot(Transform.Pos.X - eye.X, Transform.Pos.Y - eye.Y, Transform.Pos.Z);
    const looms = (ball: BallEntity): number => ball.state.Transform.Scale.Z / distance(ball);
    const inReach = [...this.client.all("Ball", "Transform")].filter((ball) => distance(ball) < reach);
    const still = Math.hypot(eye.X - this.chosenFrom.X, eye.Y - this.chosenFrom.Y) < 0.5;
    if (still && this.ball && inReach.includes(this.ball)) return;
    this.ball = inReach.sort((a, b) => looms(b) - looms(a))[0];
    this.chosenFrom = { ...eye };
  }

  /** Keeps one proposal for each knob on its way, so a drag sends no faster than the server answers. */
  private async propose(knob: Knob): Promise<void> {
    const { ball, client, waiting } = this;
    if (!ball) return;
    const busy = waiting.has(knob);
    waiting.set(knob, true);
    if (busy) return;
    while (waiting.get(knob) && ball === this.ball) {
      waiting.set(knob, false);
      const { Ball, Transform } = knob.changes(ball.state);
      try {
        await Promise.all([
          Ball && client.propose(ball.id, "Ball", Ball),
          Transform && client.propose(ball.id, "Transform", Transform),
        ]);
      } catch (error) {
        toast(error);
      }
    }
    waiting.delete(knob);
  }
}
