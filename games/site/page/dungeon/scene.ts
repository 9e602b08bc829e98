import type { Entity, Vec2 } from "tickwire";
import { palette, type Stage } from "../kit";
import * as furniture from "./art/furniture";
import { drawGhost, drawHero } from "./art/heroes";
import { Light } from "./art/light";
import { at, clamp, glow, type Pen, rect, stroke, tau } from "./art/pen";
import { bedrock, flame, paintStone } from "./art/stone";
import * as traps from "./art/traps";
import type { Camera } from "./camera";
import type { Effects, Label } from "./effects";
import { distance, type Floor } from "./floor";
import type { Game } from "./game";
import type { Rules, Thing } from "./rules";

const serif = 'Palatino, Charter, Georgia, "Liberation Serif", serif';
const fire = "#ff8a2e";

/** What is drawn, from the bottom up. Only what is standing hides others by depth, and only what shines escapes the dark. */
enum Layer {
  Ground,
  Standing,
  Shining,
}

interface Sprite {
  layer: Layer;
  at: Vec2;
  depth: number;
  draw(): void;
}

/** What is remembered of an entity between frames, to animate it. */
interface Memory {
  amount: number;
  at?: Vec2;
  walked: number;
  lit?: boolean;
  longest: number;
}

/** Draws the client's view. It keeps no list of its own, so each entity is drawn once in a frame, for as long as it is there. */
export class Scene {
  private readonly pen: Pen;
  private readonly light: Light;
  private readonly torches: Vec2[];
  private readonly lava: Vec2[];
  private readonly memories = new WeakMap<object, Memory>();
  private stone: HTMLCanvasElement | undefined;
  private sprites: Sprite[] = [];
  private labels: Label[] = [];
  private time = 0;
  private dt = 0;

  constructor(
    private readonly rules: Rules,
    private readonly floor: Floor,
    private readonly stage: Stage,
    private readonly camera: Camera,
    private readonly effects: Effects,
  ) {
    this.pen = stage.context;
    this.light = new Light(floor);
    this.torches = floor.find("T");
    this.lava = floor.find("~");
  }

  /** `preview` draws over the world, in tiles. */
  draw(dt: number, preview: (pen: Pen, time: number) => void): void {
    const { pen, camera, effects } = this;
    this.time += dt;
    this.dt = dt;
    effects.advance(dt);
    this.gather();

    this.stage.begin(bedrock);
    pen.save();
    const origin = camera.toScreen({ X: 0, Y: 0 });
    pen.translate(origin.X + Math.round(5 * effects.pain * Math.sin(this.time * 70)), origin.Y);
    pen.scale(camera.scale, camera.scale);
    pen.drawImage(this.stonework(), 0, 0, this.floor.width, this.floor.height);
    this.paint(Layer.Ground);
    this.paint(Layer.Standing);
    this.light.apply(pen);
    this.paint(Layer.Shining);
    effects.draw(pen);
    preview(pen, this.time);
    pen.restore();

    for (const label of [...this.labels, ...effects.labels()]) this.write(label);
    if (effects.pain > 0) rect(pen, 0, 0, this.stage.width, this.stage.height, `rgb(220 30 40 / ${0.22 * effects.pain})`);
  }

  private stonework(): HTMLCanvasElement {
    const pixels = Math.min(Math.round(this.camera.scale * devicePixelRatio), 120); // within a phone's limit for a canvas
    if (this.stone?.width !== pixels * this.floor.width) this.stone = paintStone(this.floor, pixels);
    return this.stone;
  }

  private gather(): void {
    const { client } = this.rules;
    this.sprites = [];
    this.labels = [];
    this.light.begin();
    for (const torch of this.torches) if (this.camera.shows(torch)) this.addTorch(torch);
    for (const pool of this.lava) if (this.camera.shows(pool)) this.addLava(pool);
    for (const thing of client.all("Fixture")) {
      if (thing.view.Switch) this.addSwitch(thing, thing.view.Switch);
      if (this.camera.shows(thing.view.Fixture.Pos)) this.addFixture(thing);
    }
    for (const part of client.all("Part")) this.addPart(part);
    for (const ball of client.all("Fireball")) this.addFireball(ball);
    for (const hero of client.all("Hero", "Vitals")) this.addHero(hero);
    this.sprites.sort((a, b) => a.depth - b.depth);
  }

  private add(layer: Layer, place: Vec2, draw: () => void, forward = 0): void {
    this.sprites.push({ layer, at: place, depth: place.Y + forward, draw });
  }

  private paint(layer: Layer): void {
    for (const sprite of this.sprites) if (sprite.layer === layer) at(this.pen, sprite.at.X, sprite.at.Y, sprite.draw);
  }

  private write(label: Label): void {
    const { pen } = this;
    const { X, Y } = this.camera.toScreen(label);
    Object.assign(pen, { font: `${label.font} ${serif}`, textAlign: "center", lineJoin: "round", lineWidth: 3 });
    Object.assign(pen, { strokeStyle: "#0a0810cc", fillStyle: label.colour, globalAlpha: label.opacity ?? 1 });
    pen.strokeText(label.text, X, Y, 6 * this.camera.scale);
    pen.fillText(label.text, X, Y, 6 * this.camera.scale);
    pen.globalAlpha = 1;
  }

  private memory(entity: object): Memory {
    const memory = this.memories.get(entity) ?? { amount: 0, walked: 0, longest: 0 };
    this.memories.set(entity, memory);
    return memory;
  }

  /** Returns an amount that glides to 1 while something is so, and to 0 while it is not. */
  private ease(entity: object, on: boolean): number {
    const memory = this.memory(entity);
    memory.amount = clamp(memory.amount + (on ? 7 : -7) * this.dt, 0, 1);
    return memory.amount;
  }

  private addTorch(torch: Vec2): void {
    const time = this.time + torch.X * 1.7 + torch.Y;
    this.light.add(torch, 3.5, fire, 0.2 + 0.05 * Math.sin(time * 8) + 0.04 * Math.sin(time * 13.7));
    this.effects.smoulder(torch, fire, 0.8 * this.dt, 0.3, 1);
    this.add(Layer.Shining, torch, () => {
      glow(this.pen, 0, -0.25, 0.85, fire, 0.45);
      flame(this.pen, 0, -0.14, 1, time);
    });
  }

  private addLava(pool: Vec2): void {
    this.effects.smoulder(pool, fire, 0.3 * this.dt, 0.8, 1.2);
    this.add(Layer.Shining, pool, () =>
      glow(this.pen, 0, 0, 0.9, fire, 0.16 + 0.12 * Math.sin(this.time * 1.6 + pool.X * 2.1 + pool.Y * 1.3)),
    );
  }

  private addFixture(thing: Thing): void {
    const { pen, time } = this;
    const { Fixture, Trap, Rotor, Launcher } = thing.view;
    const { Pos, Turn } = Fixture;
    const armed = Trap?.Armed ?? false;
    const stand = (draw: () => void): void => this.add(Layer.Standing, Pos, draw);
    switch (thing.kind) {
      case "blade":
        this.add(Layer.Ground, Pos, () => traps.drawGroove(pen, Turn));
        stand(() => traps.drawGallows(pen, Turn, armed));
        break;
      case "wipeout":
        this.add(Layer.Ground, Pos, () => traps.drawTrack(pen));
        stand(() => traps.drawHub(pen, Rotor?.Angle ?? 0, armed));
        break;
      case "launcher":
        stand(() => traps.drawLauncher(pen, ((Launcher?.Aim ?? 0) * tau) / 24, armed));
        break;
      case "door":
      case "gate":
        this.addDoor(thing);
        break;
      case "altar":
        this.addAltar(thing);
        break;
      case "chest": {
        const open = this.ease(thing, this.heroWithin(Pos, this.rules.layout.UseReach));
        stand(() => furniture.drawChest(pen, open));
        break;
      }
      case "sack":
        stand(() => furniture.drawSack(pen));
        break;
      case "treasure": {
        const taken = Boolean(this.rules.client.globals.state.Quest?.Finder);
        this.effects.smoulder(Pos, "#ffd257", taken ? 1 : 0, 12, 1.5);
        this.light.add(Pos, 5, "#ffd257", 0.6);
        this.effects.smoulder(Pos, "#ffe9a3", 10 * this.dt, 2.5, 1.2);
        stand(() => furniture.drawTreasure(pen, taken, time));
      }
    }
    this.light.add(Pos, Trap ? 3.8 : 2, "#ffeccf", 0.55);
  }

  private heroWithin(place: Vec2, radius: number): boolean {
    return [...this.rules.client.all("Hero")].some((hero) => distance(hero.view.Hero.Pos, place) < radius);
  }

  /** A door moves on the clock that the player's hero walks by. */
  private addDoor({ kind, state: { Door, Fixture } }: Thing): void {
    if (!Door) return;
    const { client, layout } = this.rules;
    const now = client.controlled?.predicted ? client.clock.predicted : client.clock.interpolated;
    const left = clamp((Door.From - now) / layout.DoorTicks, 0, 1) ** 0.5;
    const open = Door.Open ? 1 - left : left;
    this.add(Layer.Standing, Fixture.Pos, () => furniture.drawDoor(this.pen, kind === "door", Door.Width, open));
  }

  private addAltar({ id, view: { Fixture, Sign } }: Thing): void {
    const { X, Y } = Fixture.Pos;
    const mine = this.rules.pack()?.Altar === id;
    this.light.add(Fixture.Pos, 3.5, furniture.holy, 0.4);
    this.effects.smoulder({ X, Y: Y - 0.3 }, furniture.holy, (mine ? 22 : 7) * this.dt, 1.4, 1.3);
    this.add(Layer.Standing, Fixture.Pos, () => furniture.drawAltar(this.pen));
    this.add(Layer.Shining, Fixture.Pos, () => furniture.drawCrystal(this.pen, this.time));
    this.labels.push({
      X,
      Y: Y - 1.45 + 0.06 * Math.sin(this.time * 1.5),
      text: Sign?.Text ?? "",
      colour: "#c8fff3",
      font: "italic 16px",
    });
  }

  private addSwitch(thing: Thing, { On, Until, Targets }: Game["components"]["Switch"]): void {
    const { pen } = this;
    const { client } = this.rules;
    const { Pos } = thing.view.Fixture;
    const amount = this.ease(thing, On);
    if (thing.kind === "plate") this.add(Layer.Ground, Pos, () => furniture.drawPlate(pen, amount), 100);
    else this.add(Layer.Standing, Pos, () => furniture.drawLever(pen, amount));

    const memory = this.memory(thing);
    const left = Math.max(0, Until - client.clock.server);
    memory.longest = left && Math.max(memory.longest, left);
    if (left > 0) this.add(Layer.Shining, Pos, () => furniture.drawTimer(pen, left / memory.longest));
    for (const id of Targets) {
      const target = client.entities.get(id)?.view.Fixture?.Pos;
      if (target) this.add(Layer.Ground, Pos, () => drawWire(pen, target.X - Pos.X, target.Y - Pos.Y, On, this.time));
    }
  }

  private addPart({ kind, parent, view: { Part } }: Entity<Game, "Part">): void {
    const { Fixture, Trap, Rotor } = parent?.view ?? {};
    if (!Fixture || !this.camera.shows(Fixture.Pos)) return;
    const { X, Y } = Part.Pos;
    if (kind === "edge") {
      this.add(Layer.Standing, Fixture.Pos, () => traps.drawEdge(this.pen, X, Y, Fixture.Turn, Trap?.Armed ?? false), Y - 0.05);
    } else if (kind === "rod" || kind === "surfboard") {
      const angle = Rotor?.Angle ?? 0;
      const forward = kind === "rod" ? -2.1 : X * Math.sin(angle);
      this.add(Layer.Standing, Fixture.Pos, () => traps.drawArmPart(this.pen, kind, X, angle), forward);
    }
  }

  private addFireball(ball: Entity<Game, "Fireball">): void {
    const { Pos, Heading, Damage, Lit } = ball.view.Fireball;
    const memory = this.memory(ball);
    if (memory.lit && !Lit) this.effects.burst(Pos, fire, 12, 3, 0.4);
    memory.lit = Lit;
    if (!Lit || !this.camera.shows(Pos)) return;
    this.light.add(Pos, 2.8, fire, 0.75);
    this.effects.smoulder(Pos, fire, 25 * this.dt, 0.8, 0.4);
    this.add(Layer.Shining, Pos, () => traps.drawFireball(this.pen, Heading, Damage, this.time));
  }

  private addHero(hero: Entity<Game, "Hero" | "Vitals">): void {
    const { pen, time } = this;
    const { Pos, Facing, Look, Name } = hero.view.Hero;
    const { Health, Guard } = hero.view.Vitals;
    const memory = this.memory(hero);
    const step = distance(Pos, memory.at ?? Pos);
    memory.at = { ...Pos };
    memory.walked += step;
    const stride = this.ease(hero, step > 0.5 * this.dt) * Math.sin(memory.walked * 4);

    this.light.add(Pos, hero.owned ? 5 : 3, "#ffe2b8", hero.owned ? 0.75 : 0.6);
    this.add(Layer.Standing, Pos, () => {
      pen.scale(1.12, 1.12);
      if (Health === 0) return drawGhost(pen, time);
      if (Guard % 8 > 3) pen.globalAlpha = 0.45;
      drawHero(pen, Look, Facing, stride);
    });
    this.labels.push({ X: Pos.X, Y: Pos.Y - 1.42, text: Name, colour: hero.owned ? palette.amber : palette.paper, font: "13px" });
    if (Health > 0 && Health < 10 && !hero.owned) {
      this.add(Layer.Shining, Pos, () => {
        rect(pen, -0.32, 0.36, 0.64, 0.09, "#000000aa");
        rect(pen, -0.3, 0.38, 0.06 * Health, 0.05, palette.red);
      });
    }
  }
}

/** Draws the link from a switch at the origin to what it works. */
export function drawWire(pen: Pen, x: number, y: number, live: boolean, time: number): void {
  pen.beginPath();
  pen.moveTo(0, 0);
  pen.arcTo(0, y, x, y, Math.min(0.5, Math.abs(x), Math.abs(y)));
  pen.lineTo(x, y);
  stroke(pen, "#120e1655", 0.1);
  pen.setLineDash([0.1, 0.2]);
  pen.lineDashOffset = live ? -time : 0;
  stroke(pen, live ? furniture.holy : "#d9a441aa", live ? 0.07 : 0.04);
  pen.setLineDash([]);
}
