import type { Vec2 } from "tickwire";
import { type Controls, find, make, palette, setText } from "../kit";
import { at, box, type Pen, stroke, tau } from "./art/pen";
import { drawHammer, drawSample, icon } from "./art/samples";
import type { Camera } from "./camera";
import type { Dialog } from "./dialog";
import { distance, type Floor } from "./floor";
import { textForm } from "./forms";
import type { Place } from "./game";
import { lore, type Placeable, placeables } from "./lore";
import { attempt, type Rules, type Thing } from "./rules";
import { drawWire } from "./scene";

type Tool = Placeable | "remove";

/** The span and centre of the icons that are not of one tile. */
const framing: Partial<Record<Tool, [number, number, number]>> = {
  blade: [1.35, 0, -0.5],
  wipeout: [3, 0.95, -0.65],
  door: [1.7, 0, -0.26],
  altar: [1.75, 0, -0.4],
  lever: [1.2, -0.08, -0.18],
};

/** The hotbar, the preview under the pointer, and the click that asks the server. */
export class Builder {
  tool: Tool | undefined;
  /** How often R has been pressed: it turns a trap, or picks a switch's target. */
  private turns = 0;
  private pointer: Vec2 | undefined;
  private readonly buttons = new Map<Tool, HTMLElement>();
  private readonly status = find("#status", HTMLElement);
  private readonly turn = find("#turn", HTMLButtonElement);
  private readonly archways: Vec2[];

  constructor(
    private readonly rules: Rules,
    floor: Floor,
    private readonly camera: Camera,
    private readonly dialog: Dialog,
    controls: Controls,
    surface: HTMLElement,
  ) {
    this.archways = floor.find("A");
    for (const [i, tool] of [...placeables, "remove" as const].entries()) {
      const picture = icon(
        (pen) => (tool === "remove" ? drawHammer(pen) : drawSample(pen, tool, 0)),
        ...(framing[tool] ?? [1.25]),
      );
      const name = tool === "remove" ? "Remove" : lore[tool].name;
      const pick = (): void => this.select(this.tool === tool ? undefined : tool);
      this.buttons.set(
        tool,
        make("button", { onclick: pick }, make("kbd", { className: "for-keys" }, `${i + 1}`), picture, name),
      );
      controls.onKey(`Digit${i + 1}`, pick);
    }
    find("#hotbar", HTMLElement).append(...this.buttons.values());
    this.turn.onclick = () => this.turns++;
    controls.onKey("KeyR", () => this.turns++);
    surface.addEventListener("pointermove", (event) => this.point(event));
    surface.addEventListener("pointerleave", () => {
      this.pointer = undefined;
    });
    surface.addEventListener("click", (event) => this.click(this.point(event)));
    this.select(undefined);
  }

  select(tool: Tool | undefined): void {
    this.tool = tool;
    this.turns = 0;
    if (tool) this.dialog.close();
    for (const [each, button] of this.buttons) button.ariaPressed = String(each === tool);
    this.turn.hidden = !tool || !["blade", "wipeout", "launcher", "plate", "lever"].includes(tool);
  }

  /** Draws in tiles, and says over the hotbar what a click would do. */
  preview(pen: Pen, time: number): void {
    const { tool, rules } = this;
    const hero = rules.client.controlled?.view.Hero;
    const own = rules.things().filter((thing) => thing.owned);
    let message = `Build: ${own.length} of ${rules.layout.Allowance} placed`;
    let refusal = "";
    if (tool && hero) {
      const spot = this.pointer && this.camera.toWorld(this.pointer);
      const marked = tool === "remove" ? own.map((thing) => thing.state.Fixture.Pos) : tool === "door" ? this.archways : [];
      for (const { X, Y } of marked) box(pen, X - 0.5, Y - 0.5, 1, 1, "#ffb84d22", palette.amber, 0.1);
      drawReach(pen, hero.Pos, rules.layout.BuildReach);
      message = tool === "remove" ? "Pick something that you placed" : "Pick a tile";
      if (spot && tool !== "remove") refusal = this.drawPlan(pen, this.plan(tool, spot), tool, time);
    }
    setText(this.status, refusal || message);
    this.status.classList.toggle("refused", refusal !== "");
  }

  private drawPlan(pen: Pen, plan: Place, kind: Placeable, time: number): string {
    const refusal = this.rules.check(plan);
    const [x, y] = [plan.At.X + 0.5, plan.At.Y + 0.5];
    const colour = refusal ? palette.red : palette.mint;
    const target = this.rules.client.entities.get(plan.Link)?.state.Fixture?.Pos;
    at(pen, x, y, () => {
      box(pen, -0.5, -0.5, 1, 1, `${colour}44`, colour, 0.1);
      if (target) drawWire(pen, target.X - x, target.Y - y, true, time);
      pen.globalAlpha = refusal ? 0.4 : 0.8;
      drawSample(pen, kind, plan.Turn, time);
    });
    return refusal;
  }

  private point(event: MouseEvent): Vec2 {
    this.pointer = { X: event.clientX, Y: event.clientY };
    return this.camera.toWorld(this.pointer);
  }

  private plan(kind: Placeable, spot: Vec2): Place {
    const At = { X: Math.max(0, Math.floor(spot.X)), Y: Math.max(0, Math.floor(spot.Y)) };
    const links = kind === "plate" || kind === "lever" ? this.rules.links(At) : [];
    const Turn = (kind === "wipeout" ? 2 * this.turns : this.turns) % 4;
    return { Kind: kind, At, Turn, Link: links[this.turns % links.length] ?? "", Text: "", Password: "" };
  }

  /** It asks even when the preview is red, since the server has the last word. */
  private click(spot: Vec2): void {
    const { tool, rules } = this;
    if (tool === "remove") {
      const under = (thing: Thing): boolean => distance(thing.state.Fixture.Pos, spot) < 0.75;
      const thing = rules.things().find(under);
      if (thing) void attempt(() => rules.client.request("Remove", {}, thing.id));
    } else if (tool) {
      const plan = this.plan(tool, spot);
      if ((tool === "door" || tool === "altar") && !rules.check(plan)) {
        this.select(undefined);
        this.dialog.open(textForm(rules, plan));
        return;
      }
      void attempt(async () => {
        await rules.client.request("Place", plan);
        if (this.tool === tool) this.select(undefined);
      });
    }
  }
}

function drawReach(pen: Pen, { X, Y }: Vec2, reach: number): void {
  pen.beginPath();
  pen.arc(X, Y, reach, 0, tau);
  pen.setLineDash([0.08, 0.2]);
  stroke(pen, "#ffffff44", 0.03);
  pen.setLineDash([]);
}
