import { connect } from "tickwire/wasm";
import { draw } from "./draw";
import type { Game } from "./game";
import { steer } from "./input";
import { reloadOnRestart, tell } from "./news";

const client = await connect<Game>({ wasm: "game.wasm" }).catch((error: Error) => {
  tell(`Could not join: ${error.message}`);
  throw error;
});

requestAnimationFrame(function frame(time: number): void {
  client.setInput(steer(client.controlled?.view.Runner));
  if (client.poll()) requestAnimationFrame(frame);
  else reloadOnRestart(client.disconnect);
  draw(client, time);
});
