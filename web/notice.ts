/** Shows in a page how the build of one of its scripts stands. It is served as that script, with a query. */

interface Status {
  state: "ready" | "stale" | "building" | "failed";
  title?: string;
  detail?: string;
}

const colours = { ready: "", building: "#6cb6ff", stale: "#f0b849", failed: "#ff7b72" };

function element<K extends keyof HTMLElementTagNameMap>(tag: K, style: string): HTMLElementTagNameMap[K] {
  const made = document.createElement(tag);
  made.style.cssText = style;
  return made;
}

const box = element(
  "div",
  `position: fixed; z-index: 2147483647; inset: 24px 0 auto; margin: auto; box-sizing: border-box; width: fit-content;
   max-width: calc(100vw - 32px); max-height: calc(100vh - 48px); overflow: auto; padding: 14px 44px 14px 18px;
   border: 1px solid; border-radius: 10px; background: #14171f; box-shadow: 0 8px 32px #0008; text-align: left`,
);
const title = element("div", "font: 600 15px/1.4 system-ui, sans-serif");
const detail = element("div", "margin-top: 6px; font: 13px/1.5 ui-monospace, monospace; color: #d8dee9; white-space: pre-wrap");
const dismiss = element(
  "button",
  "all: unset; position: absolute; top: 10px; right: 14px; font: 20px system-ui; cursor: pointer",
);
dismiss.textContent = "×";
dismiss.ariaLabel = "Dismiss";
dismiss.onclick = () => box.remove();
box.role = "status";
box.className = "tickwire-notice";
box.append(title, detail, dismiss);

let shown: Status = { state: "ready" };

function show(status: Status): void {
  if (status.state === "ready") box.remove();
  else if (status.state !== shown.state) document.documentElement.append(box);
  box.style.color = colours[status.state];
  // Text that is set again would lose its selection.
  if (status.title !== shown.title) title.textContent = status.title ?? "";
  if (status.detail !== shown.detail) detail.textContent = status.detail ?? "";
  shown = status;
}

/** Follows the build until it is ready. A page that got something broken or out of date then reloads. */
export async function watch(broken: boolean): Promise<void> {
  for (;;) {
    // While the server restarts there is no answer.
    const status: Status | undefined = await fetch(new URL("?tickwire-status", import.meta.url))
      .then((response) => response.json())
      .catch(() => undefined);
    if (status) show(status);
    if (status?.state === "ready") return broken ? location.reload() : undefined;
    broken ||= status?.state !== "building";
    await new Promise((resolve) => setTimeout(resolve, status?.state === "building" ? 250 : 1000));
  }
}
