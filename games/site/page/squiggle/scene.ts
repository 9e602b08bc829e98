import type { Client, Entity, Vec2, Vec3 } from "tickwire";
import { clamp, css, Presence, palette, type Stage } from "../kit";
import type { Camera } from "./camera";
import { drawAvatar, drawBall } from "./figures";
import type { Field, Game } from "./game";
import { drawGround, drawPool, drawRing } from "./ground";
import { above } from "./space";

const splashSeconds = 0.9;

/** Draws the field: first what lies on the ground, and then what stands on it, from the back to the front. */
export class Scene {
  private readonly balls: Presence<Game, "Ball" | "Transform">;
  private readonly avatars: Presence<Game, "Avatar" | "Member">;
  private splashes: { at: Vec2; color: string; began: number }[] = [];

  constructor(
    private readonly client: Client<Game>,
    private readonly stage: Stage,
    private readonly camera: Camera,
  ) {
    this.balls = new Presence(client, ["Ball", "Transform"]);
    this.avatars = new Presence(client, ["Avatar", "Member"]);
    client.onEvent("Splash", (_, target) => {
      const { Transform, Ball } = target?.state ?? {};
      this.forgetOldSplashes();
      if (Transform && Ball) this.splashes.push({ at: { ...Transform.Pos }, color: css(Ball.Outline), began: this.time });
    });
  }

  /** The seconds on the server's clock, so every player sees a wave in the same place. */
  private get time(): number {
    return this.client.clock.server / this.client.clock.tickRate;
  }

  draw(field: Field, eye: Vec2, selected: Entity<Game> | undefined, dt: number): void {
    const { camera, time } = this;
    const { context } = this.stage;
    drawGround(this.stage, camera, field, eye);
    this.drawSplashes();

    const standing: { depth: number; opacity: number; draw(): void }[] = [];
    /** Returns false for what is out of sight. What comes between the camera and the player fades away. */
    const stand = (at: Vec3, presence: number, draw: () => void): boolean => {
      const { x, depth, scale } = camera.project(at);
      const opacity = presence * clamp((depth - 11) / 6);
      if (opacity === 0 || Math.abs(x - this.stage.width / 2) > this.stage.width / 2 + 8 * scale) return false;
      standing.push({ depth, opacity, draw });
      context.globalAlpha = opacity;
      return true;
    };
    for (const ball of this.balls.advance(dt)) {
      const { Pos, Scale } = ball.view.Transform;
      const { R, G, B } = ball.view.Ball.Fill;
      if (!stand(Pos, ball.opacity, () => drawBall(context, camera, ball, time))) continue;
      drawPool(context, camera, Pos, 1.7 * Scale.X, `${R} ${G} ${B}`);
      if (ball.entity === selected) drawRing(context, camera, Pos, Scale.X + 0.6, palette.amber, true);
    }
    for (const avatar of this.avatars.advance(dt)) {
      const { Pos } = avatar.view.Avatar;
      if (!stand(above(Pos, 1), avatar.opacity, () => drawAvatar(context, camera, avatar))) continue;
      drawPool(context, camera, Pos, 1.5, avatar.entity.owned ? "255 184 77" : "238 233 221");
    }
    for (const { opacity, draw } of standing.sort((a, b) => b.depth - a.depth)) {
      context.globalAlpha = opacity;
      draw();
    }
  }

  private drawSplashes(): void {
    const { context } = this.stage;
    this.forgetOldSplashes();
    context.lineWidth = 1.5;
    for (const { at, color, began } of this.splashes) {
      const left = clamp(1 - (this.time - began) / splashSeconds);
      context.globalAlpha = left;
      drawRing(context, this.camera, at, 7 - 6 * left * left, color);
    }
  }

  private forgetOldSplashes(): void {
    this.splashes = this.splashes.filter(({ began }) => this.time - began < splashSeconds);
  }
}
