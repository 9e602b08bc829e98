/** What the games' pages share. They also link to game.css. */
export { Controls } from "./controls";
export { find, make, setText } from "./dom";
export { toast } from "./notices";
export { css, mono, palette } from "./palette";
export { join, play } from "./session";
export { everyFrame, Stage } from "./stage";
