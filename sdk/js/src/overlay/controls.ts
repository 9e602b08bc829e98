export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** Makes a slider that starts at zero. */
export function slider(name: string, max: number, step: number, unit: string, set: (value: number) => void): HTMLElement {
  const input = Object.assign(element("input"), { type: "range", max, step, value: 0, ariaLabel: name });
  const shown = element("span", `0${unit}`);
  input.addEventListener("input", () => {
    shown.textContent = input.ariaValueText = input.value + unit;
    set(input.valueAsNumber);
  });
  return Object.assign(element("label", name, input, shown), { className: "slider" });
}

/** Makes a switch that starts on. */
export function toggle(name: string, set: (on: boolean) => void): HTMLElement {
  const input = Object.assign(element("input"), { type: "checkbox", checked: true });
  input.addEventListener("change", () => set(input.checked));
  return element("label", input, name);
}

/**
 * Hands the focus back after a pointer has used the panel, or else the game's arrows and space would work its controls.
 * Focus that comes by the Tab key stays.
 */
export function keepFocus(panel: HTMLElement): void {
  panel.addEventListener("pointerdown", () => {
    const before = document.activeElement;
    const pressed = new AbortController();
    const handBack = (): void => {
      pressed.abort();
      // A label focuses its control on the click, which follows the release.
      setTimeout(() => {
        panel.querySelector<HTMLElement>(":focus")?.blur();
        if (before instanceof HTMLElement) before.focus({ preventScroll: true });
      });
    };
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, handBack, { capture: true, signal: pressed.signal });
  });
}
