/** What the games' pages share. They also link to game.css. */
export { Controls } from "./controls";
export { find, make, onSmallScreen, setText } from "./dom";
export { toast } from "./notices";
export { arrowhead, circle, clamp, glow, noise, tau } from "./paint";
export { css, mono, palette } from "./palette";
export { type Figure, Presence } from "./presence";
export { spectating } from "./room";
export { run } from "./run";
export { join, play, viewpoint } from "./session";
export { everyFrame, Stage } from "./stage";
