import { connect } from "tickwire";
import { Controls, find, join, play, run, Stage, setText, spectating, toast, viewpoint } from "../kit";
import { Camera } from "./camera";
import { Editor } from "./editor";
import type { Game } from "./game";
import { Scene } from "./scene";

const client = await join((options) =>
  connect<Game>({
    ...options,
    game: "squiggle",
    step(t, entity, input) {
      const avatar = t.edit(entity, "Avatar");
      const field = t.globals.state.Field;
      if (avatar && field) run(avatar, input.Dir, field.RunSpeed * t.dt, -field.Edge, field.Edge);
    },
  }),
);

const stage = new Stage(find("#stage", HTMLCanvasElement));
const controls = new Controls(stage.canvas);
const camera = new Camera(stage);
const scene = new Scene(client, stage, camera);
const editor = new Editor(client, find("#editor", HTMLDetailsElement));

find("#look", HTMLElement).addEventListener("click", () => camera.turn(Math.PI / 4));
find("#change", HTMLElement).addEventListener("click", async () => {
  try {
    await client.request("ChangeTeam", {});
  } catch (error) {
    toast(error);
  }
});

function showTallies(): void {
  for (const { state, friendly } of client.all("Tally")) {
    const row = find(`#team${state.Tally.Team}`, HTMLTableRowElement);
    row.classList.toggle("ours", friendly);
    setText(find("td", HTMLElement, row), String(state.Tally.Balls));
    setText(find("td + td", HTMLElement, row), String(state.Tally.Worth ?? "?"));
  }
}

play(
  client,
  () => ({ Dir: camera.onGround(controls.direction()) }),
  (dt) => {
    const field = client.globals.state.Field;
    const eye = viewpoint(client, client.globals.state.Spotlight, (view) => view.Avatar?.Pos);
    if (!field || !eye) return;
    camera.turn(2 * dt * (Number(controls.held("KeyQ")) - Number(controls.held("KeyE"))));
    camera.follow(eye, dt);
    if (!spectating) editor.update(eye, field.Reach);
    scene.draw(field, eye, editor.ball, dt);
    showTallies();
  },
);
