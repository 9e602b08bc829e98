import { make } from "./dom";

const banner = make("div", { className: "panel banner", role: "status", hidden: true });
const note = make("div", { className: "panel toast", role: "status", hidden: true });
let noteTimer = 0;

/** Says in the middle of the page that something is under way. */
export function showProgress(title: string, detail: string): void {
  show("status", title, detail, make("progress", { ariaLabel: title }));
}

/** Says in the middle of the page that the game is over, quotes the server, and offers what to do next. */
export function showFailure(title: string, detail: string, quote: string, choices: HTMLElement[]): void {
  show("alert", title, detail, make("q", { hidden: !quote }, quote), make("footer", {}, ...choices));
}

export function hideBanner(): void {
  banner.hidden = true;
}

/** Shows a line of text, or an error's message, for a few seconds. */
export function toast(message: unknown): void {
  note.textContent = describe(message);
  note.hidden = false;
  document.body.append(note);
  clearTimeout(noteTimer);
  noteTimer = setTimeout(() => {
    note.hidden = true;
  }, 3000);
}

function show(role: string, title: string, detail: string, ...rest: HTMLElement[]): void {
  banner.replaceChildren(make("h2", {}, title), make("p", {}, detail), ...rest);
  Object.assign(banner, { role, hidden: false });
  document.body.append(banner);
}

export function describe(what: unknown): string {
  return what instanceof Error ? what.message : String(what);
}
