import { clamp, tau } from "../kit";
import { Arena } from "./art/arena";
import { Light } from "./art/light";
import { type Motion, soldier, stance } from "./art/soldier";
import { Layer } from "./art/textures";
import { bomb, weapon } from "./art/weapons";
import { Effects } from "./effects";
import type { Manual, Shot, Tracer } from "./game";
import { add, distance, dot, ease, mix, Pose, sub, type V, vec, wrap } from "./gl/math";
import type { Lens, Renderer } from "./gl/renderer";
import { paint } from "./gl/shape";
import { Hands } from "./hands";
import type { Moment } from "./moment";
import type { Pilot } from "./pilot";
import { drawClouds, hazeAt } from "./smoke";
import type { Sound } from "./sound";
import { type Client, Ending, eyeHeight, type Fighter, halfHeight, Item, isGun, isRifle } from "./terms";

/** Counter-Strike's 90° across a 4:3 screen, and narrower ones for the scope and for the weapon in hand. */
const spreads = { open: 0.75, scoped: 0.22, hands: 0.56 };
const up: V = [0, 1, 0];
/** The angle of the walking cycle for each metre. */
const stridePerMetre = 1.9;

interface Figure extends Motion {
  at: V;
  reloadSeconds: number;
  /** The shots since the last frame. */
  shots: Tracer[];
}

/** Draws the world. */
export class Scene {
  readonly effects = new Effects();
  lens: Lens = { pose: new Pose(), spread: spreads.open, haze: [0, 0, 0, 0] };
  shake = 0;
  /** The bomb's lamp, which fades from 1 after each beep. */
  blink = 0;
  private readonly arena: Arena;
  private readonly light: Light;
  private readonly hands = new Hands();
  /** An enemy who goes out of sight takes their entry with them. */
  private readonly figures = new WeakMap<Fighter, Figure>();
  private time = 0;

  constructor(
    private readonly client: Client,
    private readonly manual: Manual,
    private readonly renderer: Renderer,
    private readonly sound: Sound,
  ) {
    this.arena = new Arena(manual);
    this.light = new Light(manual.Blocks);
    renderer.setLight(this.light.pixels);
  }

  shoot(shooter: Fighter, shot: Shot, own: boolean): void {
    const figure = this.figure(shooter);
    figure.kick = 1;
    if (own) this.hands.fire();
    if (shot.Item > Item.awp) return;
    const line = this.client.call("trace", { Shooter: shooter.id, Shot: shot });
    const [to, normal] = [vec(line.To), vec(line.Normal)];
    // Blood from the body that the eye is in would fill the screen.
    if (shot.Hit && line.Body && distance(to, this.lens.pose.at) > 1) this.effects.blood(to);
    else if (!line.Body && this.isSurface(to)) this.effects.impact(to, normal);
    // A hidden tab hears of shots and draws none.
    if (isGun(shot.Item)) figure.shots = [...figure.shots.slice(-2), line];
  }

  /** The rays also stop at the fence above the outer walls, which is unseen. */
  private isSurface([x, y, z]: V): boolean {
    const near = (value: number, least: number, most: number): boolean => least - 0.02 < value && value < most + 0.02;
    const on = ({ Min, Max }: Manual["Blocks"][number]): boolean =>
      near(x, Min.X, Max.X) && y < Max.Y + 0.02 && near(z, Min.Z, Max.Z);
    return Math.abs(y) < 0.02 || this.manual.Blocks.some(on);
  }

  draw(moment: Moment, pilot: Pilot, dt: number): void {
    const { client, renderer, effects, arena } = this;
    this.time += dt;
    this.shake = ease(this.shake, 0, 3, dt);
    const fighters = [...client.all("Body")].filter((fighter) => fighter.view.Body.Pos.Y > 0);
    for (const fighter of fighters) this.animate(fighter, dt);
    const clouds = [...client.all("Cloud")].map((cloud) => cloud.state.Cloud);
    const eye = this.eye(moment, pilot);
    const spread = ease(this.lens.spread, pilot.scoped ? spreads.scoped : spreads.open, 40, dt);
    this.lens = { pose: eye, spread, haze: hazeAt(eye.at, clouds, client.clock) };

    renderer.look(this.lens);
    renderer.arena(arena.solid);
    renderer.model(arena.ornaments, [new Pose()], 1);
    effects.drawHoles();
    for (const fighter of fighters) if (fighter !== moment.subject) this.drawFighter(fighter);
    this.drawThings(moment);
    this.blink = ease(this.blink, 0, 9, dt);
    renderer.sky();
    renderer.arena(arena.painted, true);
    const own = this.figure(moment.subject);
    for (const line of own.shots) effects.tracer(this.fromHands(this.hands.muzzle), vec(line.To));
    effects.draw(eye, dt);
    drawClouds(effects, eye, clouds, client.clock);
    renderer.sprites(effects.sprites);
    if (!moment.subject.view.Body.Dead && !pilot.scoped) this.drawHands(moment, own, dt);
    own.shots = [];
  }

  private eye({ subject, alive }: Moment, pilot: Pilot): Pose {
    const body = subject.view.Body;
    // With no one to watch, a player who has not played yet looks down on the arena.
    if (body.Pos.Y <= 0)
      return new Pose([0, 16, 0])
        .yaw(this.time * 0.1)
        .move(-18, 0, 0)
        .pitch(-0.75);
    const { fallen, kick } = this.figure(subject);
    const tremor = (rate: number): number => 0.03 * this.shake * Math.sin(this.time * rate);
    return new Pose(add(vec(body.Pos), up, mix(eyeHeight, 0.4 - halfHeight, fallen * fallen)))
      .yaw(alive ? pilot.yaw : body.Yaw)
      .pitch((alive ? pilot.pitch : body.Pitch) * (1 - fallen))
      .roll(0.5 * fallen + tremor(47) + 0.003 * kick);
  }

  private figure(fighter: Fighter): Figure {
    const { Pos, Yaw, Dead, Working } = fighter.view.Body;
    const still = { stride: 0, pace: 0, reloading: 0, reloadSeconds: 0, kick: 0, shots: [] };
    const figure = this.figures.get(fighter) ?? {
      ...still,
      at: vec(Pos),
      course: Yaw,
      fallen: Number(Dead),
      working: Number(Working),
    };
    this.figures.set(fighter, figure);
    return figure;
  }

  private animate(fighter: Fighter, dt: number): void {
    const [body, figure] = [fighter.view.Body, this.figure(fighter)];
    const at = vec(body.Pos);
    const [dx, dy, dz] = sub(at, figure.at);
    const step = Math.hypot(dx, dz);
    const walking = step > 0.5 * dt && step < 3 && Math.abs(dy) < 0.5 * dt && !body.Dead;
    const heardAt = fighter.owned ? undefined : at;
    if (walking) {
      const stride = figure.stride + step * stridePerMetre;
      if (Math.floor(stride / Math.PI) > Math.floor(figure.stride / Math.PI)) this.sound.play("step", heardAt);
      figure.stride = stride % tau;
      figure.course += ease(0, wrap(Math.atan2(dz, dx) - figure.course), 14, dt);
    }
    if (body.Reloading && !figure.reloadSeconds) this.sound.play("magazineOut", heardAt);
    if (!body.Reloading && figure.reloadSeconds) this.sound.play("magazineIn", heardAt);
    if (body.Working && figure.working < 0.01) this.sound.play("work", heardAt);
    Object.assign(figure, {
      at,
      pace: ease(figure.pace, Number(walking), 12, dt),
      fallen: body.Dead ? clamp(figure.fallen + dt / 0.45) : 0,
      working: ease(figure.working, Number(body.Working), 10, dt),
      reloading: ease(figure.reloading, Number(body.Reloading), 10, dt),
      reloadSeconds: body.Reloading ? figure.reloadSeconds + dt : 0,
      kick: ease(figure.kick, 0, 14, dt),
    });
  }

  private drawFighter(fighter: Fighter): void {
    const { renderer, effects } = this;
    const [body, figure, eye] = [fighter.view.Body, this.figure(fighter), this.lens.pose];
    const { bones, held, back } = stance(body, figure, this.time);
    const { shape, muzzle } = weapon(body.Holding);
    const tip = held.point(muzzle[0], muzzle[1], 0);
    for (const line of figure.shots.splice(0)) {
      effects.tracer(tip, vec(line.To));
      effects.billboard(eye, Layer.flame, tip, 0.35, paint(0xffffff, 0.4), Math.random() * tau);
    }
    // Team-mates walk through each other, and the inside of one would fill the screen.
    const inside = fighter.friendly && !body.Dead && distance(add(figure.at, up, eyeHeight), eye.at) < 0.7;
    const offset = sub(figure.at, eye.at);
    const halfWidth = (this.lens.spread * innerWidth) / innerHeight;
    if (inside || Math.abs(dot(offset, eye.right)) > (dot(offset, eye.ahead) + 1.3) * halfWidth + 1.3) return;
    const lit = this.light.at(add(figure.at, up, body.Dead ? -0.6 : 0.3));
    renderer.model(soldier(body.Side, body.Holding), bones, lit);
    if (body.Holding && !body.Dead && !body.Working) renderer.model(shape, [held, held], lit);
    if (body.HasBomb) renderer.model(weapon(bomb).shape, [body.Working ? held : back], lit);
    const ground = this.groundBelow(figure.at);
    effects.patch(Layer.glow, ground, up, 0.72, [0, 0, 0, 0.6]);
    if (!body.Dead && ground[1] === 0) effects.shadow(ground, 0.65 * lit);
    if (body.Dead) effects.patch(Layer.puff, ground, up, 0.6 * figure.fallen, paint(0x4a0606, 0.85));
  }

  private groundBelow([x, , z]: V): V {
    const under = this.manual.Blocks.find(({ Min, Max }) => Min.X < x && x < Max.X && Min.Z < z && z < Max.Z);
    return [x, under?.Max.Y ?? 0, z];
  }

  private drawThings({ match }: Moment): void {
    const { renderer, effects, light } = this;
    for (const { view } of this.client.all("Grenade")) {
      const at = vec(view.Grenade.Pos);
      const rolling = new Pose(at).yaw(at[0] + at[2]).pitch(Math.PI / 2 + 2 * (at[1] - 0.1));
      if (distance(at, this.lens.pose.at) > 0.5)
        renderer.model(weapon(view.Grenade.Item).shape, [rolling.sized(1.7)], light.at(at));
    }
    for (const { state } of this.client.all("Bomb")) {
      const pose = new Pose(vec(state.Bomb.Pos)).yaw(0.5).sized(1.5);
      if (match.Ending === Ending.explosion) {
        effects.patch(Layer.hole, pose.at, up, 3, [1, 1, 1, 1]);
        continue;
      }
      renderer.model(weapon(bomb).shape, [pose], light.at(pose.point(0, 0.2, 0)));
      effects.patch(Layer.glow, pose.at, up, 0.4, [0, 0, 0, 0.6]);
      if (!state.Bomb.Planted) continue;
      const lamp = paint(match.Ending === Ending.defusal ? 0x30ff60 : 0xff2010, 0.5);
      effects.billboard(this.lens.pose, Layer.glow, pose.point(0.1, 0.14, 0), 0.04 + 0.4 * this.blink, lamp);
    }
  }

  private drawHands({ subject }: Moment, figure: Figure, dt: number): void {
    const { renderer, effects, hands } = this;
    const [body, eye, { tickRate, predicted }] = [subject.view.Body, this.lens.pose, this.client.clock];
    const length = this.manual.Items[body.Holding]?.Reload || 1;
    const ends = subject.state.Gear?.Reloaded;
    const reload = clamp(ends ? 1 - (ends - predicted) / length : (figure.reloadSeconds * tickRate) / length);
    const [planting, defusing] = [body.Working && body.HasBomb, body.Working && !body.HasBomb];
    const grasp = { item: body.Holding, side: body.Side, stride: figure.stride, pace: figure.pace, reload, planting, defusing };
    renderer.look({ ...this.lens, spread: spreads.hands });
    hands.draw(renderer, eye, grasp, this.light.at(add(eye.at, up, -0.2)) + 0.8 * figure.shots.length, dt);
    if (!figure.shots.length) return;
    const size = isRifle(body.Holding) ? 0.2 : 0.11;
    effects.billboard(eye, Layer.flame, hands.muzzle, size, paint(0xffffff, 0.5), Math.random() * tau);
    renderer.sprites(effects.sprites);
  }

  /** The place in the world that is on the screen where a point of the first-person model is. */
  private fromHands(point: V): V {
    const { pose, spread } = this.lens;
    const [offset, widen] = [sub(point, pose.at), spread / spreads.hands];
    return distance(point, pose.at) < 1.6
      ? pose.point(dot(offset, pose.ahead), widen * dot(offset, pose.up), widen * dot(offset, pose.right))
      : pose.point(0.8, -0.1, 0);
  }
}
