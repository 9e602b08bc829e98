import { arrowhead, circle, find } from "../kit";
import type { Manual } from "./game";
import type { Pose } from "./gl/math";
import type { Moment } from "./moment";
import { type Client, Material, Side, sideColor } from "./terms";

/** The metres from the middle to the rim. */
const range = 22;

/** A map that turns with the player. It leaves out enemies, since the client also has some that are still round a corner. */
export class Radar {
  private readonly canvas = find("#radar", HTMLCanvasElement);
  private readonly pen = this.canvas.getContext("2d", { willReadFrequently: true });

  constructor(
    private readonly client: Client,
    private readonly manual: Manual,
  ) {}

  draw({ seat, subject }: Moment, eye: Pose): void {
    const { pen, client, manual } = this;
    if (!pen) return;
    const half = this.canvas.width / 2;
    const turn = -Math.PI / 2 - Math.atan2(-eye.right[0], eye.right[2]);
    pen.resetTransform();
    pen.clearRect(0, 0, 2 * half, 2 * half);
    pen.setTransform(half / range, 0, 0, half / range, half, half);
    pen.rotate(turn);
    pen.translate(-eye.at[0], -eye.at[2]);
    for (const { Name, Min, Max } of manual.Sites) {
      pen.fillStyle = "#e0553a55";
      pen.fillRect(Min.X, Min.Z, Max.X - Min.X, Max.Z - Min.Z);
      pen.save();
      pen.translate(Min.X + 2, (Min.Z + Max.Z) / 2);
      pen.rotate(-turn);
      pen.scale(0.25, 0.25);
      Object.assign(pen, { fillStyle: "#ffd9a0", font: "bold 16px sans-serif", textAlign: "center", textBaseline: "middle" });
      pen.fillText(Name, 0, 0);
      pen.restore();
    }
    for (const { Min, Max, Material: material } of manual.Blocks) {
      pen.fillStyle = material === Material.crate ? "#6d6556" : "#9a917e";
      pen.fillRect(Min.X, Min.Z, Max.X - Min.X, Max.Z - Min.Z);
    }
    for (const { state } of client.all("Bomb")) {
      if (seat.Side !== Side.t && !state.Bomb.Planted) continue;
      pen.fillStyle = "#ff4a3a";
      circle(pen, state.Bomb.Pos.X, state.Bomb.Pos.Z, 1);
      pen.fill();
    }
    for (const fighter of client.all("Body")) {
      const { Side: side, Pos, Yaw, Dead, HasBomb } = fighter.view.Body;
      if (Dead || (side !== seat.Side && fighter !== subject)) continue;
      pen.fillStyle = fighter === subject ? "#fff" : HasBomb ? "#ff4a3a" : sideColor(side);
      arrowhead(pen, Pos.X, Pos.Z, Yaw, 1.4);
    }
  }
}
