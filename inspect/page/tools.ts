import { ask, download } from "./api";
import { attempt, button, h, setText, toast } from "./dom";
import { count, metric } from "./format";
import { showRecordings } from "./recordings";
import type { Session } from "./session";
import type { Recording, Rooms, Status } from "./types";

/** The room's counts, and what can be done with the whole of it. */
export function roomTools(session: Session, rooms: Rooms, go: (room: string | null) => void): HTMLElement[] {
  const { path, state, room } = session;
  const counts = h("output", "counts");
  const save = button("Save scene", "Write the world to the server's folder of scenes", () =>
    attempt(async () => {
      const { file, backup } = await ask<{ file: string; backup?: string }>("POST", `${path}scene`);
      toast(`Saved ${file}${backup ? ", and kept the last as .bak" : ""}`);
    }),
  );
  const fetchScene = button("Download scene", "Download the world as a scene file", () =>
    attempt(() => download(`${path}scene`, `${session.catalog.game}.yaml`)),
  );
  const record = button("Record", "Record what comes into the room, to replay it", () =>
    attempt(async () => showRecording(await session.change(recording ? "DELETE" : "POST", "recording"))),
  );
  const close = button("Close replay", "", () => attempt(() => ask("DELETE", `${path}replay`).then(() => go(null))));
  Object.assign(save, { id: "save", hidden: !rooms.canSave || room.replay });
  Object.assign(record, { id: "record", hidden: !rooms.canRecord || room.replay });
  close.hidden = !room.replay;

  let recording = false;
  function showRecording(now: Recording | null): void {
    if (recording && now && !now.running) toast(now.error ?? `Recorded ${now.name}`, now.error ? "error" : "");
    recording = now?.running ?? false;
    record.ariaPressed = String(recording);
    setText(record, now?.running ? `Stop · ${metric(now.size, "B")}` : "Record");
  }

  session.poll(500, ["changes", "clientQuery"], async () => {
    const changes = state.changes;
    const status = await session.get<Status>("status", { q: state.clientQuery });
    session.set({ status });
    setText(counts, `tick ${count(status.tick)} · ${session.catalog.tickRate} Hz · ${count(status.entities)} entities`);
    if (changes === state.changes) showRecording(status.recording);
  });
  const replays = button("Replays…", "Open a recording", () => attempt(() => showRecordings(session, go)));
  return [counts, record, replays, close, fetchScene, save];
}
