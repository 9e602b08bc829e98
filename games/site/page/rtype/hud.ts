import type { Client } from "tickwire";
import { clamp, mono, palette } from "../kit";
import { themeOf } from "./art/backdrop";
import { drawShip } from "./art/craft";
import { livery, type Pen } from "./art/pen";
import type { Game, Match } from "./game";
import type { Sound } from "./sound";
import { bossHealth, field, Kind, Mode, maxCharge, modes, Phase } from "./terms";

const middle = field.width / 2;
const headlineSeconds = 2.4;

/** The score, the meters and the headlines, which are drawn on the walls and over the field. */
export class Hud {
  private headline = { title: "", detail: "", color: "", age: headlineSeconds };
  private announced = "";
  private bossThere = false;

  constructor(
    private readonly client: Client<Game>,
    private readonly sound: Sound,
  ) {}

  /** `quiet` leaves out the headlines, while a menu is in their place. */
  draw(pen: Pen, match: Match, dt: number, quiet: boolean): void {
    const boss = [...this.client.all("Body")].find((entity) => entity.state.Body.Kind === Kind.Boss)?.view.Body;
    this.announce(match, Boolean(boss), quiet);
    this.headline.age += dt;
    if (match.Phase === Phase.Launching) this.headline.age = Math.min(this.headline.age, 1);
    if (!quiet) this.drawHeadline(pen);
    if (match.Phase < Phase.Playing) return;

    if (match.Mode !== Mode.PvP) {
      write(pen, "SCORE", 24, 524, 11, palette.muted);
      write(pen, String(match.Score).padStart(5, "0"), 72, 526, 22, palette.paper);
      write(pen, `STAGE ${stageNumber(match)}`, field.width - 24, 525, 16, palette.paper, "right");
    }
    for (const seat of match.Seats.filter((s) => s.Flying)) {
      pen.save();
      pen.translate(680 + seat.Slot * 42, 519);
      pen.scale(0.7, 0.7);
      pen.globalAlpha = this.client.entities.has(seat.Ship) ? 1 : 0.2;
      drawShip(pen, livery(seat.Slot), 0, 0, -1);
      pen.restore();
    }
    const own = this.client.controlled?.view;
    if (own?.Body) {
      write(pen, "BEAM", middle - 120, 524, 11, palette.muted, "right");
      meter(pen, middle - 110, 514, 220, maxCharge, own.Ship?.Charge ?? 0, livery(own.Body.Slot));
    }
    if (boss) {
      write(pen, "BOSS", middle - 160, 27, 11, palette.red, "right");
      meter(pen, middle - 150, 17, 300, 10, (10 * boss.Health) / bossHealth, palette.red);
    }
  }

  private announce(match: Match, bossThere: boolean, quiet: boolean): void {
    const show = (title: string, detail: string, color: string, sound: "stage" | "alarm" | undefined): void => {
      this.headline = { title, detail, color, age: 0 };
      if (sound && !quiet) this.sound.play(sound);
    };
    const now = [match.Launches, match.Phase, match.Lap, match.Stage].join();
    const { name, accent } = themeOf(match.Stage);
    if (now !== this.announced && match.Phase === Phase.Launching) {
      show("Get ready", modes[match.Mode]?.name ?? "", palette.amber, undefined);
    } else if (now !== this.announced && match.Phase === Phase.Playing) {
      if (match.Mode === Mode.PvP) show("Fight", "The last side flying wins", accent, "stage");
      else show(`Stage ${stageNumber(match)}`, name, accent, "stage");
    } else if (bossThere && !this.bossThere) {
      show("Warning", "Something large is coming", palette.red, "alarm");
    }
    this.announced = now;
    this.bossThere = bossThere;
  }

  private drawHeadline(pen: Pen): void {
    const { title, detail, color, age } = this.headline;
    if (age >= headlineSeconds) return;
    pen.save();
    pen.globalAlpha = clamp(Math.min(age * 5, (headlineSeconds - age) * 2.5));
    write(pen, detail.toUpperCase(), middle, 196, 14, color, "center");
    Object.assign(pen, { font: "italic 800 46px sans-serif", fillStyle: "#ffffff", shadowColor: color, shadowBlur: 24 });
    pen.fillText(title.toUpperCase(), middle + 60 * clamp(1 - age * 5) ** 2, 170);
    pen.restore();
  }
}

/** An endless match counts on past three. */
export function stageNumber(match: Match): number {
  return match.Lap * 3 + match.Stage;
}

function write(pen: Pen, text: string, x: number, y: number, size: number, color: string, align: CanvasTextAlign = "left"): void {
  Object.assign(pen, { font: `bold ${size}px ${mono}`, fillStyle: color, textAlign: align });
  pen.fillText(text, x, y);
}

function meter(pen: Pen, x: number, y: number, width: number, cells: number, filled: number, color: string): void {
  const cell = width / cells;
  for (let i = 0; i < cells; i++) {
    pen.fillStyle = "#ffffff20";
    pen.fillRect(x + i * cell, y, cell - 3, 11);
    pen.fillStyle = color;
    pen.fillRect(x + i * cell, y, (cell - 3) * clamp(filled - i), 11);
  }
}
