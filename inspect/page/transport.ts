import { ask } from "./api";
import { button, h, isTyping, option, setText } from "./dom";
import { count } from "./format";
import type { Session } from "./session";
import type { Playback } from "./types";

/** Plays, steps and scrubs a replay. The server goes part of the way in each request. */
export function transport(session: Session): HTMLElement {
  const { state } = session;
  let goal: number | undefined;
  let playing = false;
  let clock = 0;
  const seek = (tick: number): void => {
    goal = Math.min(Math.max(tick, state.playback?.first ?? 0), state.playback?.last ?? 0);
    soon();
  };
  const setPlaying = (now: boolean): void => {
    [playing, clock] = [now, performance.now()];
    setText(play, playing ? "Pause" : "Play");
  };
  const step = (by: number): void => {
    setPlaying(false);
    seek(Math.floor(goal ?? state.playback?.tick ?? 0) + by);
  };
  const toggle = (): void => {
    setPlaying(!playing);
    const at = state.playback;
    if (at) seek(playing && at.tick === at.last ? at.first : at.tick);
  };
  const play = button("Play", "Play or pause (Space)", toggle, "primary");
  const speed = h("select", { ariaLabel: "Speed" }, ...["0.25", "1", "4", "16"].map((n) => option(n, `${n}×`)));
  const scrubber = h("input", {
    type: "range",
    ariaLabel: "Tick",
    className: "grow",
    oninput: () => seek(scrubber.valueAsNumber),
  });
  const place = h("output", "counts");
  const diverged = button(
    "",
    "Go to the first difference",
    () => step((state.playback?.divergedAt ?? 0) - (state.playback?.tick ?? 0)),
    "danger",
  );
  [speed.value, diverged.hidden] = ["1", true];

  const soon = session.poll(50, [], async () => {
    const now = performance.now();
    if (playing && goal !== undefined)
      goal += (Math.min(now - clock, 500) / 1000) * session.catalog.tickRate * Number(speed.value);
    clock = now;
    if (state.playback && (goal === undefined || Math.floor(goal) === state.playback.tick)) return;
    const playback = await ask<Playback>("POST", `${session.path}seek`, { tick: goal === undefined ? null : Math.floor(goal) });
    if (playback.broken || (playback.tick === playback.last && (goal ?? 0) >= playback.last)) {
      goal = undefined;
      setPlaying(false);
    }
    session.set({ playback, changes: state.changes + 1 });
    Object.assign(scrubber, { min: playback.first, max: playback.last, value: Math.floor(goal ?? playback.tick) });
    const seconds = (tick: number): string => ((tick - playback.first) / session.catalog.tickRate).toFixed(1);
    setText(place, `tick ${count(playback.tick)} · ${seconds(playback.tick)} of ${seconds(playback.last)} s`);
    diverged.hidden = !playback.diverged;
    setText(diverged, `Differs at ${count(playback.divergedAt)}`);
  });

  const keys: Record<string, () => void> = { " ": toggle, ",": () => step(-1), ".": () => step(1) };
  const press = (event: KeyboardEvent): void => {
    if (!keys[event.key] || (isTyping(event) && event.target !== scrubber)) return;
    event.preventDefault();
    keys[event.key]?.();
  };
  addEventListener("keydown", press, { signal: session.signal });
  const [back, forward] = [button("‹", "A tick back (,)", () => step(-1)), button("›", "A tick on (.)", () => step(1))];
  return h("div", "transport", back, play, forward, speed, scrubber, place, diverged);
}

/** Says what came in with the replay's tick, and how it differs from the recording. */
export function happenedPane(session: Session): HTMLElement {
  const pane = h("div", "happened");
  session.on(["playback"], () => {
    const { happened = [], diverged = "", broken = "", tick = 0 } = session.state.playback ?? {};
    pane.replaceChildren(
      ...[broken, diverged].filter(Boolean).map((text) => h("pre", "problem", text)),
      h("h3", "label", `Came in with tick ${count(tick)}`),
      happened.length ? h("pre", "", happened.join("\n")) : h("p", "muted", "Nothing: only the game's own systems ran."),
    );
  });
  return pane;
}
