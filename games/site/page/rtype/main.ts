import { connect } from "tickwire/wasm";
import { Controls, find, join, play, Stage } from "../kit";
import type { Game } from "./game";
import { Hud } from "./hud";
import { Menu } from "./menu";
import { Pilot } from "./pilot";
import { Scene } from "./scene";
import { Sound } from "./sound";

const client = await join((options) => connect<Game>({ ...options, wasm: "game.wasm" }), {
  waiting: "Building the game's Go code for the browser.",
  folded: true,
});
const stage = new Stage(find("#stage", HTMLCanvasElement));
const controls = new Controls(stage.canvas);
const pilot = new Pilot(controls);
const sound = new Sound(find("#sound", HTMLButtonElement));
const scene = new Scene(client, stage, sound);
const hud = new Hud(client, sound);
const menu = new Menu(client, sound);
controls.onKey("KeyM", () => sound.toggle());

let flown = false;

/** The panel would hide what is coming. Whoever opens it again wants it, so this is done once. */
function foldBrief(): void {
  find(".brief", HTMLDetailsElement).open = false;
}

play(
  client,
  () => pilot.input(),
  (dt) => {
    const match = client.globals.state.Match;
    if (!match) return;
    const flying = Boolean(client.controlled);
    if (flying && !flown) foldBrief();
    flown ||= flying;
    menu.update(match);
    document.body.classList.toggle("flying", flying && !menu.covering);
    scene.draw(match, dt, (pen) => hud.draw(pen, match, dt, menu.covering));
  },
);
