import { ask, download, type Query, route, withQuery } from "./api";
import { button, dialog, h, messageOf } from "./dom";
import { metric } from "./format";
import type { Session } from "./session";

/** Offers the recordings in the server's folder, and one from this computer. */
export async function showRecordings(session: Session, go: (room: string) => void): Promise<void> {
  const files = await ask<{ name: string; size: number; time: string }[]>("GET", "recordings");
  const problem = h("p", { className: "problem", role: "alert" });
  const report = (error: unknown): void => problem.replaceChildren(messageOf(error));
  const open = (query: Query, body?: File): Promise<void> =>
    ask<{ id: string }>("POST", withQuery(`${session.path}replays`, query), body).then(({ id }) => {
      box.close();
      go(id);
    }, report);
  const upload = h("input", { type: "file", hidden: true });
  upload.onchange = () => upload.files?.[0] && open({ name: upload.files[0].name }, upload.files[0]);
  const rows = files.map(({ name, size, time }) =>
    h(
      "li",
      "",
      button(name, "Open", () => open({ file: name }), "link grow"),
      h("span", "muted", `${new Date(time).toLocaleString()} · ${metric(size, "B")}`),
      button("Download", "", () => download(route`recordings/${name}`, name).catch(report)),
    ),
  );
  const box = dialog(
    "Replays",
    files.length ? h("ul", "files", ...rows) : h("p", "muted", "The server has no recordings yet."),
    button("Open a file from this computer…", "", () => upload.click()),
    upload,
    problem,
  );
}
