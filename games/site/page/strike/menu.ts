import { find, setText, toast } from "../kit";
import { describe } from "../kit/notices";
import type { Moment } from "./moment";
import type { Pilot } from "./pilot";
import type { Sound } from "./sound";
import { type Client, sideClass, sideName } from "./terms";

const maxNameBytes = 24;

/** Reads a setting, after saving a new value if there is one. */
function stored(name: string, value?: string): string | null {
  try {
    if (value !== undefined) localStorage.setItem(`strike-${name}`, value);
    return localStorage.getItem(`strike-${name}`);
  } catch {
    return null; // storage is blocked, so settings last until the page closes
  }
}

/** What shows while the mouse is not the game's. */
export class Menu {
  private readonly name = find("#name", HTMLInputElement);
  private readonly side = find("#team", HTMLElement);
  private readonly sounding = find("#sound", HTMLInputElement);
  private readonly adapting = find("#adapt", HTMLInputElement);

  constructor(
    private readonly client: Client,
    private readonly pilot: Pilot,
    sound: Sound,
  ) {
    find("#play", HTMLElement).onclick = () => pilot.engage();
    const sensitivity = find("#sensitivity", HTMLInputElement);
    this.remember(sensitivity, () => {
      pilot.sensitivity = sensitivity.valueAsNumber;
      setText(find("#rate", HTMLElement), pilot.sensitivity.toFixed(1));
    });
    this.remember(this.sounding, () => {
      sound.muted = !this.sounding.checked;
    });
    this.remember(this.adapting, () => {});
    this.name.value = stored("name") ?? "";
    this.name.onchange = () => void this.rename();
    void this.rename();
  }

  get adaptive(): boolean {
    return this.adapting.checked;
  }

  toggleSound(): void {
    this.sounding.checked = !this.sounding.checked;
    this.sounding.dispatchEvent(new Event("input"));
    toast(this.sounding.checked ? "Sound is on." : "Sound is off.");
  }

  update({ seat }: Moment): void {
    document.body.classList.toggle("engaged", this.pilot.engaged);
    if (this.pilot.engaged) return;
    this.name.placeholder = seat.Name;
    this.side.className = sideClass(seat.Side);
    setText(this.side, sideName(seat.Side));
  }

  private remember(field: HTMLInputElement, apply: () => void): void {
    const [saved, isBox] = [stored(field.id), field.type === "checkbox"];
    if (saved !== null) Object.assign(field, isBox ? { checked: saved === "true" } : { value: saved });
    field.oninput = () => {
      stored(field.id, isBox ? String(field.checked) : field.value);
      apply();
    };
    apply();
  }

  private async rename(): Promise<void> {
    const Name = this.name.value.trim();
    if (!Name) return;
    try {
      if (new TextEncoder().encode(Name).length > maxNameBytes) throw new Error("That name is too long.");
      await this.client.request("Rename", { Name });
      stored("name", Name);
    } catch (error) {
      toast(describe(error));
    }
  }
}
