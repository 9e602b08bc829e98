import { attempt, toast } from "./dom";

const maxSteps = 100;
/** Changes to one thing that come closer together than this, as in a drag, are one step. */
const sameStep = 800;

/** The viewer's own edits in one room, which Ctrl+Z takes back. */
export class Undo {
  readonly #steps: { what: string; when: number; revert: () => Promise<unknown> }[] = [];

  constructor(signal: AbortSignal) {
    const press = (event: KeyboardEvent): void => {
      const inText = event.target instanceof Element && event.target.matches("textarea, [type=search], [data-typed=true]");
      if (event.key !== "z" || !(event.ctrlKey || event.metaKey) || inText) return;
      event.preventDefault();
      attempt(() => this.#revert());
    };
    addEventListener("keydown", press, { signal });
  }

  note(what: string, revert: () => Promise<unknown>): void {
    const [last, when] = [this.#steps.at(-1), performance.now()];
    if (last?.what === what && when - last.when < sameStep) last.when = when;
    else this.#steps.push({ what, when, revert });
    if (this.#steps.length > maxSteps) this.#steps.shift();
  }

  async #revert(): Promise<void> {
    const step = this.#steps.pop();
    await step?.revert();
    toast(step ? `Undid ${step.what}` : "There is nothing to undo");
  }
}
