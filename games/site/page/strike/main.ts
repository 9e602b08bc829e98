import { connect } from "tickwire/wasm";
import { find, join, make, play, toast } from "../kit";
import { showFailure } from "../kit/notices";
import { Board } from "./board";
import { Cues } from "./cues";
import type { Game } from "./game";
import { Pace } from "./gl/pace";
import { Renderer } from "./gl/renderer";
import { Hud } from "./hud";
import { Menu } from "./menu";
import { momentOf } from "./moment";
import { Pilot } from "./pilot";
import { Radar } from "./radar";
import { Scene } from "./scene";
import { Shop } from "./shop";
import { Sound } from "./sound";

async function run(renderer: Renderer): Promise<void> {
  const client = await join((options) => connect<Game>({ ...options, wasm: "game.wasm" }), {
    waiting: "Building the game's Go code for the browser.",
    folded: true,
  });
  const manual = client.call("manual", {});
  const sound = new Sound();
  const pilot = new Pilot(client, renderer.canvas);
  const scene = new Scene(client, manual, renderer, sound);
  const hud = new Hud(client, manual);
  const cues = new Cues(client, scene, hud, sound);
  const menu = new Menu(client, pilot, sound);
  const shop = new Shop(client, manual, pilot, sound);
  const board = new Board(client);
  const radar = new Radar(client, manual);
  const pace = new Pace(renderer.software);

  addEventListener("click", () => sound.wake());
  client.on("status", (status) => status === "closed" && pilot.release());
  renderer.canvas.addEventListener("webglcontextlost", () => {
    pilot.release();
    const reload = make("button", { onclick: () => location.reload() }, "Reload");
    showFailure("The picture was lost", "The browser has reset its graphics.", "", [reload]);
  });
  pilot.onKey = (code) => {
    const moment = momentOf(client);
    if (code === "KeyB" && moment) shop.toggle(moment);
    else if (code === "KeyM") menu.toggleSound();
    else if (code === "Escape") pilot.release();
    else if (code.startsWith("Digit")) shop.choose(Number(code.at(-1)));
  };
  pilot.onClick = (button) => {
    const moment = momentOf(client);
    if (moment && !moment.alive) client.request("Watch", { Back: button === 2 }).catch(toast);
  };

  play(
    client,
    () => pilot.input(),
    (dt) => {
      const moment = momentOf(client);
      if (!moment) return;
      pilot.update(moment, dt);
      renderer.resize(pace.next(menu.adaptive));
      scene.draw(moment, pilot, dt);
      cues.update(moment, dt);
      hud.update(moment, pilot, scene.lens, dt);
      radar.draw(moment, scene.lens.pose);
      board.update(moment, pilot.held("Tab"));
      shop.update(moment);
      menu.update(moment);
    },
  );
}

const renderer = Renderer.open(find("#stage", HTMLCanvasElement));
if (renderer) await run(renderer);
else {
  const why = "This browser has none, or it is turned off. Turn on graphics acceleration in its settings, or try another.";
  showFailure("strike needs WebGL2", why, "", [make("a", { className: "button", href: "../#play" }, "Other games")]);
}
