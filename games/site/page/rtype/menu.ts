import type { Client } from "tickwire";
import { find, make, setText, spectating, toast } from "../kit";
import { drawShip } from "./art/craft";
import { livery, sheet } from "./art/pen";
import type { Game, Match } from "./game";
import { stageNumber } from "./hud";
import type { Sound } from "./sound";
import { Mode, modes, Outcome, Phase } from "./terms";

type Seat = Match["Seats"][number];

interface Screen {
  title: string;
  summary: string;
  action: string;
  look?: "lost" | "aside";
}

/** How long "Get ready" shows, and how long the last explosion is watched before the menu comes. */
const readyMs = 1200;
const mourningMs = 1200;

/** The lobby, and the screen at a match's end. */
export class Menu {
  private readonly form = find("#menu", HTMLFormElement);
  private readonly title = find("#title", HTMLElement);
  private readonly summary = find("#summary", HTMLElement);
  private readonly launch = find("#launch", HTMLButtonElement);
  private readonly seats = [0, 1, 2, 3].map((slot) => {
    const name = make("span");
    const ship = sheet(64, 32, 3, (pen) => {
      pen.translate(36, 16);
      drawShip(pen, livery(slot), 0);
    });
    return { name, row: make("li", {}, ship, name) };
  });
  private readonly choices = modes.map((_, mode) =>
    make("input", { type: "radio", name: "mode", checked: mode === Mode.Classic }),
  );
  private flewAt = Number.NEGATIVE_INFINITY;
  private readying = false;

  constructor(
    private readonly client: Client<Game>,
    private readonly sound: Sound,
  ) {
    find("#seats", HTMLElement).append(...this.seats.map(({ row }) => row));
    find("#modes", HTMLElement).append(
      ...modes.map(({ name, about }, i) =>
        make("label", {}, this.choices[i] ?? "", make("b", {}, name), make("small", {}, about)),
      ),
    );
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      client.request("Launch", { Mode: this.choices.findIndex((choice) => choice.checked) }).catch(toast);
    });
    // The focused button would take the fire key, which may still be being hammered.
    this.launch.addEventListener("keyup", (event) => {
      if (event.code === "Space") event.preventDefault();
    });
  }

  /** Whether it covers the middle of the field. */
  get covering(): boolean {
    return !this.form.hidden && this.form.className !== "panel aside";
  }

  update(match: Match): void {
    const own = match.Seats.find((seat) => seat.Player === this.client.player);
    this.getReady(match, own);
    if (match.Phase === Phase.Playing && this.client.controlled) this.flewAt = performance.now();
    const screen = performance.now() - this.flewAt > mourningMs ? this.screen(match, own) : undefined;
    const opening = this.form.hidden && screen;
    if (!screen && !this.form.hidden && document.activeElement instanceof HTMLElement) document.activeElement.blur();
    this.form.hidden = !screen;
    if (!screen) return;

    this.form.className = screen.look ? `panel ${screen.look}` : "panel";
    setText(this.title, screen.title);
    setText(this.summary, screen.summary);
    setText(this.launch, screen.action);
    for (const [i, { name, row }] of this.seats.entries()) {
      const seat = match.Seats[i];
      row.className = seat ? "" : "free";
      setText(name, !seat ? "Free" : seat === own ? "You" : seat.Name || `Player ${i + 1}`);
    }
    for (const [mode, choice] of this.choices.entries()) choice.disabled = mode === Mode.PvP && match.Seats.length < 2;
    if (opening && own?.Flying) this.choose(match.Mode);
    if (this.choices.some((choice) => choice.checked && choice.disabled)) this.choose(Mode.Classic);
    if (opening) this.launch.focus({ preventScroll: true });
    if (opening && own?.Flying && match.Phase === Phase.Over) this.sound.play(screen.look === "lost" ? "lost" : "won");
  }

  private choose(mode: number): void {
    for (const [i, choice] of this.choices.entries()) choice.checked = i === mode;
  }

  private getReady(match: Match, own: Seat | undefined): void {
    if (match.Phase !== Phase.Launching || !own || own.Ready || this.readying) return;
    this.readying = true;
    setTimeout(async () => {
      // A refusal only means that the match has begun without waiting.
      await this.client.request("Ready", {}).catch(() => undefined);
      this.readying = false;
    }, readyMs);
  }

  private screen(match: Match, own: Seat | undefined): Screen | undefined {
    if (match.Phase === Phase.Launching) return undefined;
    if (match.Phase === Phase.Over && (own?.Flying || spectating)) return ending(match, own);
    const lobby = {
      title: "Hangar",
      summary: "Anyone here may launch. Share the room's link to fly together.",
      action: "Launch",
    };
    if (match.Phase !== Phase.Playing) return spectating ? { ...lobby, summary: "Waiting for a launch." } : lobby;
    if (spectating || match.Seats.some((seat) => !seat.Bot && this.client.entities.has(seat.Ship))) return undefined;
    if (!own?.Flying) return lobby;
    const summary = match.Mode === Mode.Endless && !match.Original ? "You return at the next stage." : "The bots fly on.";
    return { title: "Shot down", summary, action: "Start again", look: "aside" };
  }
}

function ending(match: Match, own: Seat | undefined): Screen {
  const action = "Play again";
  if (match.Outcome === Outcome.Won) return { title: "Victory", summary: `All three stages, and ${match.Final} points.`, action };
  if (match.Outcome === Outcome.Lost) {
    return { title: "Game over", summary: `Stage ${stageNumber(match)}, with a score of ${match.Final}.`, action, look: "lost" };
  }
  const right = match.Outcome === Outcome.RightWon;
  const summary = `The ${right ? "right" : "left"} side has won.`;
  if (own && (own.Slot % 2 === 1) !== right) return { title: "Defeat", summary, action, look: "lost" };
  return { title: "Victory", summary, action };
}
