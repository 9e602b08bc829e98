import { route } from "./api";
import { Camera, type Pair, planes } from "./camera";
import { attempt, button, fill, h, isTyping, option, setText, toast } from "./dom";
import { count } from "./format";
import { type Gestures, listen } from "./gestures";
import { type Mark, type Picture, paint } from "./paint";
import { latest } from "./poll";
import { type Session, wholeWorld } from "./session";
import type { Chart } from "./types";

const period = 100;
/** How near a click must be to an entity, in pixels. */
const reach = 11;

export function mapPane(session: Session): HTMLElement {
  return new WorldMap(session).element;
}

class WorldMap implements Gestures {
  readonly #camera = new Camera(h("canvas", { id: "map", ariaLabel: "Map of the world" }));
  readonly #picture: Picture = { marks: [], zone: "" };
  readonly #plane = h("select", { ariaLabel: "Plane" }, ...Object.keys(planes).map((name) => option(name)));
  readonly #zones = h("select", { ariaLabel: "Zone", hidden: true });
  readonly #kinds = h("select", { id: "new", ariaLabel: "New entity" });
  readonly #hint = h("span", "muted grow");
  readonly #client = button("", "Stop seeing as this client", () => this.session.set({ client: "", sight: undefined }), "seeing");
  readonly #refresh: () => void;
  readonly element: HTMLElement;
  /** The marks glide from where they were drawn when the chart came. */
  #from = new Map<string, Pair>();
  #arrived = 0;
  #frame = 0;
  #dragged?: Pair;
  #wants?: "start" | "fit" = "start";
  #revealing?: "entity" | "client";

  constructor(readonly session: Session) {
    const fit = button("Fit", "Show everything (F)", () => this.#fit());
    const bar = h("header", "", fit, this.#plane, this.#zones, !session.room.replay && this.#kinds, this.#hint, this.#client);
    this.element = h("section", "map", bar, this.#camera.canvas);
    this.#kinds.append(
      option("", "+ New…"),
      ...session.catalog.kinds.map((kind) => option(`:${kind}`, kind)),
      option(":", "(no kind)"),
    );
    this.#kinds.onchange = () => {
      this.#kinds.blur();
      this.#redraw();
    };
    this.#plane.onchange = this.#zones.onchange = () => {
      this.#picture.zone = this.#zones.value;
      if (this.#plane.value !== this.#camera.plane) localStorage.setItem(this.#planeKey, this.#plane.value);
      this.#setPlane(this.#plane.value);
      this.#fit();
    };
    this.#refresh = session.poll(period, ["query", "client", "changes"], () => this.#load());
    session.on(["reveals"], () => {
      this.#revealing = "entity";
    });
    session.on(["client"], () => {
      this.#revealing = "client";
    });
    session.on(["detail", "sight"], () => this.#reveal());
    session.on(["selected", "sight", "detail"], () => this.#redraw());
    listen(this.#camera, this);
    new ResizeObserver(() => this.panned()).observe(this.#camera.canvas);
    addEventListener("keydown", (event) => this.#press(event), { signal: session.signal });
  }

  #press(event: KeyboardEvent): void {
    if (isTyping(event) || event.ctrlKey || event.metaKey || document.querySelector("dialog")) return;
    if (event.key === "f") this.#fit();
    if (event.key !== "Escape") return;
    if (!this.#kinds.value) this.session.set({ selected: wholeWorld });
    this.#kinds.value = "";
    this.#redraw();
  }

  #fit(): void {
    this.#wants = "fit";
    this.#refresh();
  }

  get #planeKey(): string {
    return `tickwire-inspector-plane-${this.session.catalog.game}`;
  }

  #setPlane(name: string): void {
    [this.#camera.plane, this.#plane.value, this.#picture.marks] = [name, name, []];
  }

  async #load(): Promise<void> {
    const [{ query, client }, camera, picture, wants] = [this.session.state, this.#camera, this.#picture, this.#wants];
    const chart = await this.session.get<Chart>("map", {
      ...camera.bounds(40),
      axis: camera.axis,
      zone: picture.zone,
      q: query,
      client,
    });
    const zones = Object.keys(chart.zones);
    if (picture.zone && !zones.includes(picture.zone)) zones.push(picture.zone);
    fill(this.#zones, zones, () => [option("", "All zones"), ...zones.map((zone) => option(zone, `Zone ${zone}`))]);
    this.#zones.hidden = zones.every((zone) => zone === "0");
    if (this.#zones.value !== picture.zone) this.#zones.value = picture.zone;
    if (wants && chart.matches) return this.#frameAll(chart, wants === "start");
    this.#wants = wants === this.#wants ? undefined : this.#wants;
    this.#from = new Map(picture.marks.map(({ dot, at }) => [dot?.id ?? "", at]));
    [picture.chart, this.#arrived] = [chart, performance.now()];
    this.#redraw();
  }

  /** Unless the viewer has chosen, the ground is taken to be the plane in which things are most spread out. */
  #frameAll({ low, high, zones }: Chart, starting: boolean): void {
    this.#wants = undefined;
    if (starting) this.#setPlane(localStorage.getItem(this.#planeKey) ?? (high[2] - low[2] > high[1] - low[1] ? "XZ" : "XY"));
    if (starting && Object.keys(zones).length > 1) [this.#picture.zone, this.#wants] = [Object.keys(zones)[0] ?? "", "fit"];
    this.#camera.fit(low, high);
    this.#refresh();
  }

  #reveal(): void {
    const { detail, selected, sight } = this.session.state;
    const target =
      this.#revealing === "client" ? sight && { at: sight.eye, zone: sight.zone } : detail?.id === selected && detail;
    if (!this.#revealing || !target) return;
    this.#revealing = undefined;
    if (!target.at) return;
    const [[u, v], { left, right, bottom, top }] = [this.#camera.flatten(target.at), this.#camera.bounds(-20)];
    if (this.#picture.zone) this.#picture.zone = String(target.zone);
    if (u < left || u > right || v < bottom || v > top) this.#camera.centre = [u, v];
    this.#refresh();
  }

  #redraw(): void {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.#draw();
    });
  }

  #draw(): void {
    const [{ selected, detail, client }, picture] = [this.session.state, this.#picture];
    const share = Math.min((performance.now() - this.#arrived) / (1.3 * period), 1);
    let gliding = false;
    picture.marks = (picture.chart?.dots ?? []).map((dot): Mark => {
      const [u, v] = this.#camera.flatten(dot.at);
      const [fromU, fromV] = this.#from.get(dot.id) ?? [u, v];
      gliding ||= share < 1 && Math.hypot(u - fromU, v - fromV) * this.#camera.scale > 1;
      return { dot, at: (dot.id === selected && this.#dragged) || [fromU + (u - fromU) * share, fromV + (v - fromV) * share] };
    });
    const inZone = picture.zone === "" || picture.zone === String(detail?.zone);
    const known = detail?.id === selected && inZone && detail.at ? this.#camera.flatten(detail.at) : undefined;
    picture.selected = this.#dragged ?? picture.marks.find(({ dot }) => dot?.id === selected)?.at ?? known;
    picture.hovered &&= picture.marks.find(({ dot }) => dot?.id === picture.hovered?.dot?.id);
    paint(this.session, this.#camera, picture);
    this.element.classList.toggle("placing", this.#kinds.value !== "");
    this.#client.hidden = client === "";
    setText(this.#client, `Seeing as ${client}  ×`);
    setText(this.#hint, this.#advice());
    if (gliding) this.#redraw();
  }

  #advice(): string {
    const { chart, selected } = this.#picture;
    if (this.#kinds.value) return "Click to place it. Shift places more, and Esc cancels.";
    const shown = `${count(chart?.inView ?? 0)} in view`;
    if (chart?.bins.length) return `${shown}, counted in squares. Click or scroll to zoom in.`;
    return selected && !this.session.room.replay ? `${shown}. Drag the selected one to move it.` : shown;
  }

  #nearest(pixel: Pair, marks: Mark[]): Mark | undefined {
    const [u, v] = this.#camera.toWorld(pixel);
    const distance = ({ at }: Mark): number => Math.hypot(at[0] - u, at[1] - v) * this.#camera.scale;
    return marks.filter((mark) => distance(mark) < reach).sort((a, b) => distance(a) - distance(b))[0];
  }

  grab(pixel: Pair): ReturnType<Gestures["grab"]> {
    const [at, id] = [this.#picture.selected, this.session.state.selected];
    if (!at || this.session.room.replay || this.#kinds.value || !this.#nearest(pixel, [{ at }])) return undefined;
    const place = (to: Pair): Promise<unknown> =>
      this.session.change("POST", route`entities/${id}/place`, { at: this.#camera.lift(to) });
    const send = latest((to: Pair) => attempt(() => place(to)));
    const start = { at: this.session.state.detail?.at ?? this.#camera.lift(at) };
    let sent = Promise.resolve();
    return {
      move: (to) => {
        [this.#dragged, sent] = [to, send(to)];
        this.#redraw();
      },
      drop: async () => {
        await sent;
        this.session.undo.note(`moving ${id}`, () => this.session.change("POST", route`entities/${id}/place`, start));
        this.#dragged = undefined;
      },
    };
  }

  click(pixel: Pair, event: PointerEvent): void {
    if (this.#kinds.value) {
      attempt(() => this.#create(this.#kinds.value.slice(1), pixel));
      if (!event.shiftKey) this.#kinds.value = "";
    } else if (this.#picture.chart?.bins.length) {
      this.#camera.zoom(3, pixel);
      this.panned();
    } else {
      this.session.set({ selected: this.#nearest(pixel, this.#picture.marks)?.dot?.id ?? wholeWorld });
    }
  }

  async #create(kind: string, pixel: Pair): Promise<void> {
    const body = {
      kind,
      at: this.#camera.lift(this.#camera.toWorld(pixel)),
      zone: this.#picture.zone ? Number(this.#picture.zone) : null,
    };
    const { id, placed } = await this.session.change<{ id: string; placed: boolean }>("POST", "entities", body);
    this.session.set({ selected: id });
    this.session.undo.note(`creating ${id}`, () => this.session.change("DELETE", route`entities/${id}`));
    if (!placed) toast("It has no position, so it is not on the map. Add a component that has one.");
  }

  hover(pixel?: Pair): void {
    this.#picture.hovered = pixel && this.#nearest(pixel, this.#picture.marks);
    const over = this.#picture.hovered?.dot?.id;
    this.#camera.canvas.dataset.over = !over ? "" : over === this.session.state.selected ? "selected" : "entity";
    this.#redraw();
  }

  panned(): void {
    this.#redraw();
  }
}
