import { connect } from "tickwire/wasm";
import { Controls, find, join, palette, play, Stage, spectating, viewpoint } from "../kit";
import { Party } from "../kit/party";
import { holy } from "./art/furniture";
import { Builder } from "./builder";
import { Camera } from "./camera";
import { Dialog } from "./dialog";
import { Effects } from "./effects";
import { Floor } from "./floor";
import { chestForm, doorForm, launcherForm } from "./forms";
import type { Game } from "./game";
import { Hud } from "./hud";
import { lore } from "./lore";
import { attempt, Rules, type Thing } from "./rules";
import { Scene } from "./scene";

/** How near a thing must be for its lesson to show. */
const lessonReach = 3.5;

const client = await join((options) => connect<Game>({ ...options, wasm: "game.wasm" }), {
  waiting: "Building the game's Go code for the browser.",
  hosted: { party: "yes" },
});
const rules = new Rules(client);
const floor = new Floor(rules.layout.Rows);
const stage = new Stage(find("#stage", HTMLCanvasElement));
const controls = new Controls(stage.canvas);
const camera = new Camera(stage, floor);
const effects = new Effects();
const dialog = new Dialog(() => camera.toScreen(client.controlled?.view.Hero?.Pos ?? { X: 0, Y: 0 }).X);
const scene = new Scene(rules, floor, stage, camera, effects);
const builder = new Builder(rules, floor, camera, dialog, controls, stage.canvas);
const hud = new Hud(rules, camera, use);
const party = new Party(client);

function usable(): Thing | undefined {
  if (dialog.isOpen || !rules.alive()) return undefined;
  const spent = (thing: Thing): boolean =>
    thing.kind === "treasure" ? Boolean(client.globals.state.Quest?.Finder) : Boolean(thing.state.Door?.Open);
  return rules.things(rules.layout.UseReach).find((thing) => lore[thing.kind]?.verb && !spent(thing));
}

function use(): void {
  const thing = usable();
  builder.select(undefined);
  if (!thing) dialog.close();
  else if (thing.state.Launcher) dialog.open(launcherForm(rules, thing));
  else if (thing.state.Chest) dialog.open(chestForm(rules, thing));
  else if (thing.state.Door) dialog.open(doorForm(rules, thing));
  else void attempt(() => client.request("Use", {}, thing.id));
}

controls.onKey("KeyE", use);
controls.onKey("KeyQ", () => hud.drink());
// Escape must also work from within a text field, whose keys the controls leave alone.
addEventListener("keydown", (event) => {
  if (event.code !== "Escape") return;
  builder.select(undefined);
  dialog.close();
});

// A hit is an action, so this runs once: at once for the player's own hero, and never again for a replay.
client.onEvent("Hit", (hit, hero) => {
  const at = hero?.view.Hero?.Pos;
  if (!at) return;
  effects.burst(at, hit.Fire ? "#ff8a2e" : "#ff6b73", hit.Fatal ? 50 : 20, 5);
  effects.float(at, `−${hit.Damage / 2} ♥`, palette.red);
  if (hero.owned) effects.pain = 1;
});

client.onEvent("Blessing", ({ Risen }, hero) => {
  const at = hero?.state.Hero?.Pos;
  if (!at) return;
  effects.burst(at, holy, Risen ? 80 : 36, 4, 1.2);
  effects.float(at, Risen ? "Risen!" : "Bound to this altar", holy);
});

document.body.classList.toggle("playing", !spectating);
play(
  client,
  () => ({ Move: controls.direction() }),
  (dt) => {
    const eye = viewpoint(client, client.globals.state.Spotlight, (view) => view.Hero?.Pos);
    if (eye) camera.follow(eye, dt);
    party.update();
    scene.draw(dt, (pen, time) => builder.preview(pen, time));
    dialog.update();
    const topic = builder.tool ?? rules.things(lessonReach).find((thing) => lore[thing.kind])?.kind;
    hud.update(usable(), topic ? lore[topic] : undefined);
  },
);
