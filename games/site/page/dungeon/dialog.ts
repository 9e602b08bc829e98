import { find, make, setText } from "../kit";
import { explain } from "./rules";

/** The contents of the dialog. */
export interface Form {
  title: string;
  body: HTMLElement;
  /** Follows the world, in each frame. It returns false once the form should close. */
  update(): boolean;
}

/** The one dialog. It is not modal: the game goes on, and walking off closes it. */
export class Dialog {
  private readonly panel = find("#dialog", HTMLElement);
  private form: Form | undefined;

  /** `heroX` gives the hero's place across the screen, which the dialog keeps clear of. */
  constructor(private readonly heroX: () => number) {}

  get isOpen(): boolean {
    return this.form !== undefined;
  }

  open(form: Form): void {
    this.form = form;
    const close = make("button", { className: "close", ariaLabel: "Close", onclick: () => this.close() }, "×");
    this.panel.replaceChildren(make("h2", {}, form.title), close, form.body);
    Object.assign(this.panel, { hidden: false, ariaLabel: form.title });
    const [x, clearance] = [this.heroX(), 120];
    const left = x - clearance - this.panel.offsetWidth;
    this.panel.style.setProperty("--beside", `${left > 0 ? left : x + clearance}px`);
    form.body.querySelector<HTMLElement>("input[type=text]")?.focus();
  }

  close(): void {
    this.form = undefined;
    this.panel.hidden = true;
    this.panel.replaceChildren();
  }

  update(): void {
    if (this.form && !this.form.update()) this.close();
  }
}

/** A form's line for the server's refusals. */
export class Verdict {
  readonly element = make("p", { className: "verdict", role: "alert" });

  /** Resolves to whether the server agreed. */
  async ask(request: () => Promise<unknown>): Promise<boolean> {
    try {
      setText(this.element, "");
      await request();
      return true;
    } catch (error) {
      setText(this.element, explain(error));
      return false;
    }
  }
}
