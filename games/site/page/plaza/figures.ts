import type { Entity, Vec2 } from "tickwire";
import { arrowhead, circle, type Figure, glow, mono, palette } from "../kit";
import type { Game } from "./game";

export type Walker = Figure<Game, "Body">;

const trailSeconds = 0.8;
const trails = new WeakMap<Entity<Game>, (Vec2 & { age: number })[]>();

export function colorOf({ entity, view }: Walker): string {
  if (!view.Visitor) return "#c9f5e8";
  // The player alone is amber, so the others take the hues from blue to pink.
  return entity.owned ? palette.amber : `hsl(${275 + 20 * view.Visitor.Hue} 100% 76%)`;
}

/** Draws one of the thousand, as bright as it is healthy. A ring opens as it enters scope, and closes as it leaves. */
export function drawWalker(context: CanvasRenderingContext2D, walker: Walker, size: number): void {
  const { Pos, Heading, Health } = walker.view.Body;
  context.fillStyle = context.strokeStyle = walker.gone ? palette.red : colorOf(walker);
  context.globalAlpha = walker.opacity * (0.45 + (0.55 * Health) / 127);
  arrowhead(context, Pos.X, Pos.Y, Heading, size);
  if (walker.opacity === 1) return;
  context.globalAlpha = 2.4 * walker.opacity * (1 - walker.opacity);
  circle(context, Pos.X, Pos.Y, size * (1 + 1.6 * walker.opacity));
  context.stroke();
}

/** Draws a player, with a trail that shows how evenly they have moved. */
export function drawVisitor(context: CanvasRenderingContext2D, visitor: Walker, size: number, dt: number): void {
  const { Pos, Heading } = visitor.view.Body;
  const trail = (trails.get(visitor.entity) ?? []).filter((step) => step.age < trailSeconds);
  trails.set(visitor.entity, [...trail, { ...Pos, age: 0 }]);
  context.fillStyle = colorOf(visitor);
  for (const step of trail) {
    const left = 1 - step.age / trailSeconds;
    step.age += dt;
    context.globalAlpha = 0.3 * left * visitor.opacity;
    circle(context, step.X, step.Y, 0.45 * size * left);
    context.fill();
  }

  context.globalAlpha = visitor.opacity;
  if (visitor.entity.owned) {
    context.font = `${1.1 * size}px ${mono}`;
    context.fillText("you", Pos.X, Pos.Y - 1.8 * size);
    glow(context, Pos.X, Pos.Y, 4 * size, "#ffb84d50", "#ffb84d00");
  }
  context.fillStyle = colorOf(visitor);
  circle(context, Pos.X, Pos.Y, size);
  context.fill();
  context.fillStyle = palette.ink;
  arrowhead(context, Pos.X, Pos.Y, Heading, 0.58 * size);
}
