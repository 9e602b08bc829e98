import { connect } from "tickwire";
import { Controls, find, join, Presence, play, run, Stage, setText, viewpoint } from "../kit";
import type { Game } from "./game";
import { drawMap } from "./map";
import { Scene } from "./scene";

const client = await join((options) =>
  connect<Game>({
    ...options,
    game: "plaza",
    step(t, entity, input) {
      const body = t.edit(entity, "Body");
      const square = t.globals.state.Square;
      if (body && square) run(body, input.Dir, square.RunSpeed * t.dt, 0, square.Side);
    },
  }),
);

const stage = new Stage(find("#stage", HTMLCanvasElement));
const map = new Stage(find("#map", HTMLCanvasElement));
const controls = new Controls(stage.canvas);
const scene = new Scene(stage);
const bodies = new Presence(client, ["Body"]);

play(
  client,
  () => ({ Dir: controls.direction() }),
  (dt) => {
    const figures = bodies.advance(dt);
    const square = client.globals.state.Square;
    const eye = viewpoint(client, client.globals.state.Spotlight, (view) => view.Body?.Pos);
    if (!square || !eye) return;
    scene.draw(square, eye, figures, dt);
    drawMap(map, square, eye, figures);

    const near = [...client.all("Visitor")].length;
    const counts = { held: client.entities.size - near, walkers: square.Walkers, near, visitors: square.Visitors };
    for (const [id, count] of Object.entries(counts)) setText(find(`#${id}`, HTMLElement), count.toLocaleString("en"));
  },
);
