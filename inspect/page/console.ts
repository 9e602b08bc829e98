import { h, messageOf } from "./dom";
import type { Session } from "./session";

const historyKey = "tickwire-inspector-history";
const maxHistory = 200;
const maxEntries = 500;
/** Lua's globals last as long as the page. */
const id = crypto.getRandomValues(new Uint32Array(4)).join("-");

export function consolePane(session: Session): HTMLElement {
  const advice =
    "Lua runs on the server, between ticks. Try help(). Enter runs, Shift+Enter adds a line, ↑ recalls, and Ctrl+L clears.";
  const log = h("div", { className: "log", role: "log" }, h("pre", "muted", advice));
  const input = h("textarea", { id: "code", ariaLabel: "Lua", rows: 1, spellcheck: false, autocapitalize: "off" });
  let history: string[] = JSON.parse(sessionStorage.getItem(historyKey) ?? "[]");
  let [recalled, draft] = [history.length, ""];
  let queue = Promise.resolve();

  function print(sort: string, text = ""): void {
    if (text) log.append(h("pre", sort, text.replace(/\n$/, "")));
    while (log.childElementCount > maxEntries) log.firstElementChild?.remove();
    log.scrollTop = log.scrollHeight;
  }

  function setCode(code: string): void {
    if (input.value !== code) input.value = code;
    input.rows = Math.min(code.split("\n").length, 8);
  }

  async function run(code: string): Promise<void> {
    print("code", code);
    try {
      const { output, error } = await session.change<{ output: string; error?: string }>("POST", "console", {
        session: id,
        code,
      });
      print("output", output);
      print("problem", error);
    } catch (error) {
      print("problem", messageOf(error));
    }
  }

  function submit(code: string): void {
    history = [...history.filter((old) => old !== code), code].slice(-maxHistory);
    sessionStorage.setItem(historyKey, JSON.stringify(history.filter((old) => old.length < 10_000)));
    recalled = history.length;
    setCode("");
    queue = queue.then(() => run(code));
  }

  function recall(by: number): void {
    if (recalled === history.length) draft = input.value;
    recalled = Math.min(Math.max(recalled + by, 0), history.length);
    setCode(history[recalled] ?? draft);
  }

  input.oninput = () => setCode(input.value);
  input.onkeydown = (event) => {
    const { value, selectionStart } = input;
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) value.trim() && submit(value);
    else if (event.key === "ArrowUp" && !value.slice(0, selectionStart).includes("\n")) recall(-1);
    else if (event.key === "ArrowDown" && !value.slice(selectionStart).includes("\n")) recall(1);
    else if (event.key === "l" && event.ctrlKey) log.replaceChildren();
    else return;
    event.preventDefault();
  };
  return h("div", "console", log, h("label", "prompt", "›", input));
}
