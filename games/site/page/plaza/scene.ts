import type { Vec2 } from "tickwire";
import { circle, mono, palette, type Stage, tau } from "../kit";
import { drawVisitor, drawWalker, type Walker } from "./figures";
import type { Square } from "./game";

const paving = 25;

/** The plaza from above, from a camera that follows the player and fits their scope. */
export class Scene {
  private camera: Vec2 | undefined;

  constructor(private readonly stage: Stage) {}

  draw(square: Square, eye: Vec2, figures: Walker[], dt: number): void {
    const { stage } = this;
    const { X, Y } = this.camera ?? eye;
    const follow = 1 - Math.exp(-7 * dt);
    this.camera = { X: X + (eye.X - X) * follow, Y: Y + (eye.Y - Y) * follow };
    const zoom = (0.47 * Math.min(stage.width, stage.height)) / (square.ViewRadius + square.ViewMargin);

    const context = stage.begin(palette.ink);
    context.translate(stage.width / 2, stage.height / 2);
    context.scale(zoom, zoom);
    context.translate(-this.camera.X, -this.camera.Y);
    context.lineWidth = 1 / zoom;
    context.textAlign = "center";
    drawGround(context, square, eye);
    drawScope(context, square, eye, 1 / zoom);

    const size = Math.max(3.2, 4.4 / zoom);
    for (const figure of figures) if (!figure.view.Visitor) drawWalker(context, figure, size);
    const visitors = figures.filter((figure) => figure.view.Visitor);
    visitors.sort((a, b) => Number(a.entity.owned) - Number(b.entity.owned));
    for (const visitor of visitors) drawVisitor(context, visitor, size * (visitor.entity.owned ? 1.8 : 1.5), dt);
  }
}

function drawGround(context: CanvasRenderingContext2D, { Side, ViewRadius }: Square, eye: Vec2): void {
  context.fillStyle = "#0d121b";
  context.fillRect(0, 0, Side, Side);
  context.save();
  context.beginPath();
  context.rect(0, 0, Side, Side);
  context.clip();
  context.fillStyle = "#11242c";
  circle(context, eye.X, eye.Y, ViewRadius);
  context.fill();
  context.restore();

  context.fillStyle = "#9fd8ff0c";
  for (let at = paving; at < Side; at += paving) {
    context.fillRect(at, 0, context.lineWidth, Side);
    context.fillRect(0, at, Side, context.lineWidth);
  }

  context.strokeStyle = "#9fd8ff1a";
  for (let x = Side / 4; x < Side; x += Side / 4) {
    for (let y = Side / 4; y < Side; y += Side / 4) drawRosette(context, x, y, x === Side / 2 && y === x ? 3 * paving : paving);
  }
  context.save();
  context.lineWidth = 3;
  context.strokeStyle = "#56617a";
  context.strokeRect(-7, -7, Side + 14, Side + 14);
  context.restore();
}

function drawRosette(context: CanvasRenderingContext2D, x: number, y: number, radius: number): void {
  circle(context, x, y, radius);
  context.stroke();
  for (let angle = 0; angle < tau - 0.01; angle += tau / 8) {
    circle(context, x + (radius / 2) * Math.cos(angle), y + (radius / 2) * Math.sin(angle), radius / 2);
    context.stroke();
  }
}

function drawScope(context: CanvasRenderingContext2D, { ViewRadius, ViewMargin }: Square, eye: Vec2, pixel: number): void {
  const outer = ViewRadius + ViewMargin;
  context.font = `${11 * pixel}px ${mono}`;
  context.fillStyle = context.strokeStyle = palette.mint;
  circle(context, eye.X, eye.Y, ViewRadius);
  context.stroke();
  context.fillText(`sent within ${ViewRadius}`, eye.X, eye.Y - ViewRadius + 18 * pixel);

  context.fillStyle = context.strokeStyle = "#ff6b73d0";
  context.setLineDash([2 * pixel, 6 * pixel]);
  circle(context, eye.X, eye.Y, outer);
  context.stroke();
  context.setLineDash([]);
  context.fillText(`dropped beyond ${outer}`, eye.X, eye.Y - outer + 12 * pixel + ViewMargin / 12);
}
