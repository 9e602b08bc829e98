import type { Client, Departure, Entity } from "tickwire";
import { clamp, palette, type Stage } from "../kit";
import { Backdrop, themeOf } from "./art/backdrop";
import { drawBeam, drawBullet, drawCharge, drawMissile, drawPod, drawShip } from "./art/craft";
import { drawBoss, mobs } from "./art/mobs";
import { light, livery, type Pen } from "./art/pen";
import { Effects } from "./effects";
import type { Body, Game, Match } from "./game";
import type { Sound } from "./sound";
import { bossHealth, boxOf, field, Kind, Mode, Phase, Team } from "./terms";

/** What the page remembers of a body between frames. Its place is its middle. */
interface Sprite {
  entity: Entity<Game, "Body">;
  body: Body;
  x: number;
  y: number;
  width: number;
  height: number;
  age: number;
  /** A ship's speed, smoothed, from -1 to 1. */
  thrust: number;
  bank: number;
  flash: number;
  glow: number;
  /** A shot that has been seen to hit. */
  spent: boolean;
}

const scrollSpeed = 100;
const rushSeconds = 1.6;

/** Draws the field, and plays the effects of what happens in it. */
export class Scene {
  private readonly sprites = new Map<Entity<Game>, Sprite>();
  private readonly effects = new Effects();
  private backdrop: { stage: number; picture: Backdrop; before: Backdrop | undefined } | undefined;
  private travel = 0;
  /** It falls from 1 to 0 as one stage's scenery gives way to the next. */
  private rush = 0;

  constructor(
    private readonly client: Client<Game>,
    private readonly stage: Stage,
    private readonly sound: Sound,
  ) {
    client.on("disappear", (entity, why) => this.remove(entity, why));
  }

  /** Leaves the pen in the field's coordinates for `overlay`. */
  draw(match: Match, dt: number, overlay: (pen: Pen) => void): void {
    const { width, height } = this.stage;
    const pen = this.stage.begin(palette.ink);
    const scale = Math.min(width / field.width, height / field.height);
    pen.save();
    // On a phone that is held upright, thumbs need the room below.
    pen.translate((width - field.width * scale) / 2, (height - field.height * scale) * (height > width ? 0.3 : 0.5));
    pen.scale(scale, scale);
    pen.beginPath();
    pen.rect(0, 0, field.width, field.height);
    pen.clip();
    pen.lineJoin = pen.lineCap = "round";

    pen.save();
    this.effects.jolt(pen, dt);
    this.drawBackdrop(pen, Math.max(match.Stage, 1), scale, dt);
    for (const entity of this.client.all("Body")) this.follow(entity, match, dt);
    const sprites = [...this.sprites.values()].sort((a, b) => a.body.Kind - b.body.Kind);
    const ships = sprites.filter((sprite) => sprite.body.Kind === Kind.Fighter);
    for (const sprite of sprites) {
      if (sprite.entity.owned && sprite.body.Kind > Kind.Fighter) this.stopAtTarget(sprite, sprites);
      if (sprite.body.Kind < Kind.Bullet && !sprite.spent) this.drawSprite(pen, sprite, ships, match);
    }
    this.effects.draw(pen, dt);
    // No explosion may hide a bullet.
    for (const sprite of sprites) if (sprite.body.Kind === Kind.Bullet) this.drawSprite(pen, sprite, ships, match);
    pen.restore();
    overlay(pen);
    pen.restore();
  }

  private drawBackdrop(pen: Pen, stage: number, scale: number, dt: number): void {
    if (this.backdrop?.stage !== stage) {
      const before = this.backdrop?.picture;
      this.backdrop = { stage, before, picture: new Backdrop(stage, clamp(Math.ceil(scale * devicePixelRatio), 1, 3)) };
      this.rush = before ? 1 : 0;
    }
    this.rush = Math.max(0, this.rush - dt / rushSeconds);
    const surge = Math.sin(Math.PI * this.rush);
    this.travel += scrollSpeed * dt * (1 + 12 * surge);
    if (this.rush > 0) this.backdrop.before?.draw(pen, this.travel, surge);
    pen.globalAlpha = 1 - this.rush;
    this.backdrop.picture.draw(pen, this.travel, surge);
    pen.globalAlpha = 1;
  }

  private follow(entity: Entity<Game, "Body">, match: Match, dt: number): void {
    const body = { ...entity.view.Body };
    const [width, height] = boxOf(body.Kind, body.Strength, match.Original);
    const [x, y] = [body.Pos.X + width / 2, body.Pos.Y + height / 2];
    const glow = entity.view.Ship?.Glow ?? 0;
    const was = this.sprites.get(entity);
    if (!was) {
      this.sprites.set(entity, { entity, body, x, y, width, height, glow, age: 0, thrust: 0, bank: 0, flash: 0, spent: false });
      if (body.Kind === Kind.Beam) this.sound.play("beam");
      else if (body.Kind === Kind.Missile && entity.owned) this.sound.play("shot");
      return;
    }
    if (body.Health < was.body.Health) {
      was.flash = 1;
      this.sound.play("hit");
    }
    if (glow > was.glow && entity.owned) this.sound.play("charge");
    if (body.Team !== was.body.Team) {
      this.effects.sparks(x, y, livery(body.Slot), 16, 160);
      this.sound.play("pod");
    }
    const ease = (from: number, moved: number): number => from + (clamp(moved / (400 * dt || 1), -1, 1) - from) * clamp(14 * dt);
    was.thrust = ease(was.thrust, x - was.x);
    was.bank = ease(was.bank, y - was.y);
    Object.assign(was, { body, x, y, glow, age: was.age + dt, flash: Math.max(0, was.flash - 8 * dt) });
  }

  /** One's own shot is ahead of the server, and would be seen to pass through its target before the hit is told of. */
  private stopAtTarget(shot: Sprite, sprites: Sprite[]): void {
    const touches = (other: Sprite): boolean =>
      other.body.Kind <= Kind.Fighter &&
      other.body.Team !== shot.body.Team &&
      2 * Math.abs(other.x - shot.x) < other.width + shot.width &&
      2 * Math.abs(other.y - shot.y) < other.height + shot.height;
    if (!shot.spent && sprites.some(touches)) this.spend(shot);
  }

  private spend(shot: Sprite): void {
    shot.spent = true;
    const tip = shot.x + (Math.sign(shot.body.Vel.X) * shot.width) / 2;
    if (tip > 12 && tip < field.width - 24) this.effects.sparks(tip, shot.y, "#ffe9b0", 5 + 5 * shot.body.Strength, 170);
  }

  private remove(entity: Entity<Game>, why: Departure): void {
    const sprite = this.sprites.get(entity);
    this.sprites.delete(entity);
    const phase = this.client.globals.state.Match?.Phase ?? Phase.Gathering;
    if (!sprite || why !== "destroyed" || phase < Phase.Playing || sprite.x < -20 || document.hidden) return;
    const { x, y, body } = sprite;
    const mob = mobs[body.Kind];
    if (mob) {
      this.effects.blast(x, y, sprite.width * 0.5 + 6, mob.color);
      this.sound.play("pop");
    } else if (body.Kind === Kind.Boss) {
      for (let i = 0; i < 14; i++)
        this.effects.blast(x + 70 * Math.cos(i * 2.4), y + i * 7 * Math.sin(i * 2.4), 40, "#ffd27a", i * 0.06);
      this.effects.blast(x, y, 130, "#ffffff");
      this.effects.shake(18);
      this.sound.play("boom");
    } else if (body.Kind === Kind.Fighter) {
      this.effects.blast(x, y, 44, livery(body.Slot));
      this.effects.shake(entity.owned ? 12 : 4);
      this.sound.play("boom");
    } else if (!sprite.spent) {
      this.spend(sprite);
    }
  }

  private drawSprite(pen: Pen, sprite: Sprite, ships: Sprite[], match: Match): void {
    const { body, age, x, y } = sprite;
    const gap = (ship: Sprite): number => Math.hypot(ship.x - x, ship.y - y);
    const prey = ships.reduce<Sprite | undefined>((best, ship) => (best && gap(best) < gap(ship) ? best : ship), undefined);
    const aim = prey ? Math.atan2(prey.y - y, prey.x - x) : Math.PI;
    const facing = body.Team === Team.Enemy ? -1 : 1;
    const fromMob = facing < 0 && match.Mode !== Mode.PvP;
    const color = fromMob ? "#ff3d7a" : body.Team === Team.Neutral ? palette.amber : livery(body.Slot);
    pen.save();
    pen.translate(x, y);
    if (body.Kind >= Kind.Fighter) pen.scale(facing, 1);
    if (body.Kind === Kind.Boss) drawBoss(pen, age, aim, themeOf(match.Stage).accent, 1 - body.Health / bossHealth);
    else if (body.Kind === Kind.Pod) drawPod(pen, color, age);
    else if (body.Kind === Kind.Missile) drawMissile(pen, color);
    else if (body.Kind === Kind.Beam) drawBeam(pen, color, age, match.Original ? 1 : body.Strength);
    else if (body.Kind === Kind.Bullet) drawBullet(pen, age);
    else if (body.Kind === Kind.Fighter) {
      drawShip(pen, color, age, sprite.bank, sprite.thrust * facing);
      const charge = sprite.entity.view.Ship?.Charge || sprite.glow;
      if (charge > 0.25) drawCharge(pen, color, age, charge);
    } else mobs[body.Kind]?.draw(pen, age, aim);
    if (sprite.flash > 0) light(pen, 0, 0, sprite.height * 0.7, "#ffffff", 0.7 * sprite.flash);
    if (body.Shielded) {
      pen.strokeStyle = `rgb(170 230 255 / ${0.45 + 0.2 * Math.sin(age * 14)})`;
      pen.lineWidth = 2;
      pen.beginPath();
      pen.ellipse(0, 0, sprite.width * 0.62 + 8, sprite.height * 0.56 + 12, 0, 0, 2 * Math.PI);
      pen.stroke();
    }
    if (body.Kind === Kind.Fighter && sprite.entity.owned && age < 2.5) {
      pen.scale(facing, 1);
      Object.assign(pen, { font: "bold 11px sans-serif", textAlign: "center", fillStyle: color });
      pen.fillText("YOU", 0, -24);
    }
    pen.restore();
  }
}
