import { make, setText } from "../kit";
import { type Form, Verdict } from "./dialog";
import type { Launcher, Place } from "./game";
import { lore } from "./lore";
import type { Rules, Thing } from "./rules";
import { Slots } from "./slots";

const settings: { field: keyof Launcher; name: string; min: number; max: number; say(value: number): string }[] = [
  { field: "Aim", name: "Aim", min: 0, max: 23, say: (value) => `${value * 15}°` },
  { field: "Period", name: "Reload", min: 8, max: 40, say: (value) => `${(value / 10).toFixed(1)} s` },
  { field: "Speed", name: "Speed", min: 3, max: 10, say: (value) => `${value} tiles/s` },
  { field: "Damage", name: "Damage", min: 1, max: 4, say: (value) => `${value / 2} ♥` },
];

/** The least time between two proposals from one slider, in milliseconds. It keeps a drag within the message rate. */
const sliderPause = 100;

function title(thing: Thing): string {
  const name = lore[thing.kind]?.name ?? "";
  const { Maker } = thing.state.Fixture;
  return Maker ? `${Maker}’s ${name.toLowerCase()}` : name;
}

function caption(text: string): HTMLElement {
  return make("p", { className: "label" }, text);
}

export function launcherForm(rules: Rules, thing: Thing): Form {
  const verdict = new Verdict();
  const rows = settings.map(({ field, name, min, max, say }) => {
    const slider = make("input", { type: "range", min: `${min}`, max: `${max}`, name: field });
    const output = make("output");
    const row = make("label", { className: "setting" }, name, slider, output);
    let editing = false;
    let known = thing.state.Launcher?.[field];

    slider.oninput = async (): Promise<void> => {
      if (editing) return;
      editing = true;
      for (let sent: number | undefined; sent !== slider.valueAsNumber; ) {
        sent = slider.valueAsNumber;
        const pause = new Promise((resolve) => setTimeout(resolve, sliderPause));
        if (!(await verdict.ask(() => rules.client.propose(thing.id, "Launcher", { [field]: sent })))) break;
        await pause;
      }
      known = thing.state.Launcher?.[field];
      editing = false;
    };
    const follow = (): void => {
      const value = thing.state.Launcher?.[field];
      if (!editing && value !== undefined) {
        if (value !== known) row.animate({ backgroundColor: ["#5fe3c055", "transparent"] }, 900);
        known = slider.valueAsNumber = value;
      }
      setText(output, say(slider.valueAsNumber));
    };
    return { row, follow };
  });
  return {
    title: title(thing),
    body: make("div", {}, caption("Others’ edits show as they land"), ...rows.map(({ row }) => row), verdict.element),
    update() {
      for (const { follow } of rows) follow();
      return rules.canStillUse(thing);
    },
  };
}

export function chestForm(rules: Rules, thing: Thing): Form {
  const verdict = new Verdict();
  const chest = new Slots(({ ID }) => void verdict.ask(() => rules.client.request("Take", { ID }, thing.id)));
  const pack = new Slots(({ ID }) => void verdict.ask(() => rules.client.request("Stow", { ID }, thing.id)));
  return {
    title: title(thing),
    body: make(
      "div",
      {},
      caption("Shared: pick to take"),
      chest.element,
      caption("Your pack: pick to stow"),
      pack.element,
      verdict.element,
    ),
    update() {
      chest.show(thing.state.Chest?.Items ?? []);
      pack.show(rules.pack()?.Items ?? []);
      return rules.canStillUse(thing);
    },
  };
}

/** A text field that holds at most so many bytes, as the wire does. */
function textField(name: string, bytes: number, required: boolean): HTMLInputElement {
  const input = make("input", {
    type: "text",
    name,
    placeholder: name,
    ariaLabel: name,
    maxLength: bytes,
    required,
    autocomplete: "off",
  });
  input.oninput = () => input.setCustomValidity(new TextEncoder().encode(input.value).length > bytes ? "That is too long." : "");
  return input;
}

/** A form that closes once the server has agreed to what it submits. */
function submitting(
  title: string,
  fields: HTMLElement[],
  verb: string,
  request: () => Promise<unknown>,
  lasts: () => boolean,
): Form {
  const verdict = new Verdict();
  const body = make("form", {}, ...fields, make("button", {}, verb), verdict.element);
  let done = false;
  body.onsubmit = async (event): Promise<void> => {
    event.preventDefault();
    done = (await verdict.ask(request)) || done;
    body.querySelector("input")?.select();
  };
  return { title, body, update: () => !done && lasts() };
}

export function doorForm(rules: Rules, thing: Thing): Form {
  const hint = make("blockquote");
  const word = textField("Password", 32, true);
  const guess = (): Promise<unknown> => rules.client.request("Guess", { Password: word.value }, thing.id);
  return submitting(title(thing), [hint, word], "Speak", guess, () => {
    setText(hint, thing.state.Sign?.Text || "It gives no hint.");
    return rules.canStillUse(thing);
  });
}

/** Asks for the words of a door or an altar, and then places it. */
export function textForm(rules: Rules, plan: Place): Form {
  const door = plan.Kind === "door";
  const password = textField("Password", 32, true);
  const text = door ? textField("A hint, for all to see", 80, false) : textField("An inscription, for all to see", 40, false);
  const place = (): Promise<unknown> => rules.client.request("Place", { ...plan, Text: text.value, Password: password.value });
  return submitting(`A new ${plan.Kind}`, door ? [password, text] : [text], "Build", place, () => rules.alive());
}
