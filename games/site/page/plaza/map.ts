import type { Vec2 } from "tickwire";
import { circle, glow, palette, type Stage } from "../kit";
import { colorOf, type Walker } from "./figures";
import type { Square } from "./game";

/** Draws the whole plaza, with all that the client knows of it. */
export function drawMap(stage: Stage, square: Square, eye: Vec2, figures: Walker[]): void {
  const context = stage.begin();
  const pixel = square.Side / stage.width;
  context.scale(1 / pixel, 1 / pixel);
  context.fillStyle = "#ffffff0d";
  for (let at = square.Side / 4; at < square.Side; at += square.Side / 4) {
    context.fillRect(at, 0, pixel, square.Side);
    context.fillRect(0, at, square.Side, pixel);
  }
  glow(context, eye.X, eye.Y, square.ViewRadius, "#5fe3c028", "#5fe3c014");
  context.lineWidth = pixel;
  context.strokeStyle = palette.mint;
  context.stroke();
  for (const figure of figures) {
    const { Pos } = figure.view.Body;
    context.globalAlpha = figure.opacity;
    context.fillStyle = colorOf(figure);
    circle(context, Pos.X, Pos.Y, pixel * (figure.entity.owned ? 3 : figure.view.Visitor ? 1.8 : 0.7));
    context.fill();
  }
}
