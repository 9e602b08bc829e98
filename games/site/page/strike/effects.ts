import { clamp, noise, tau } from "../kit/paint";
import { sun } from "./art/light";
import { Layer } from "./art/textures";
import { across, add, cross, distance, type Pose, scale, sub, unit, type V } from "./gl/math";
import { type Paint, paint, Shape } from "./gl/shape";

interface Particle {
  layer: number;
  at: V;
  velocity: V;
  color: Paint;
  size: number;
  /** How fast it grows, and falls. */
  growth: number;
  weight: number;
  life: number;
}

const [maxParticles, maxHoles, maxTracers] = [300, 80, 30];
const tracerSpeed = 220;
const scatter = (reach: number): V => scale([Math.random() - 0.5, Math.random() - 0.5, Math.random() - 0.5], 2 * reach);

/** A paint with no opacity adds its light to what is behind it. */
export function faded([r, g, b, a]: Paint, share: number): Paint {
  return [r * share, g * share, b * share, a * share];
}

function keep<T>(list: T[], most: number, item: T): void {
  if (list.push(item) > most) list.shift();
}

/** What is drawn as see-through rectangles. */
export class Effects {
  readonly sprites = new Shape();
  private particles: (Particle & { age: number })[] = [];
  private tracers: { from: V; way: V; length: number; flown: number }[] = [];
  private holes: { at: V; normal: V }[] = [];

  /** A square that faces the eye, in this frame. */
  billboard(eye: Pose, layer: number, at: V, radius: number, color: Paint, turn = 0): void {
    const { right, up } = turn ? eye.roll(turn) : eye;
    this.square(layer, at, right, up, radius, color);
  }

  /** A square that lies on a surface, in this frame. */
  patch(layer: number, at: V, normal: V, radius: number, color: Paint): void {
    this.square(layer, add(at, normal, 0.02), ...across(normal), radius, color);
  }

  /** The soft shadow of someone who stands in the sun, in this frame. */
  shadow(feet: V, strength: number): void {
    const away = scale([sun[0], 0, sun[2]], -2.8 / sun[1]);
    const width = unit(cross(away, [0, 1, 0]));
    this.sprites.layer = Layer.puff;
    this.sprites.quad(
      add(add(add(feet, [0, 0.015, 0]), away, -0.17), width, -0.5),
      width,
      away,
      faded([0.1, 0.12, 0.2, 1], 0.6 * strength),
    );
  }

  private square(layer: number, at: V, right: V, up: V, radius: number, color: Paint): void {
    this.sprites.layer = layer;
    this.sprites.quad(add(add(at, right, -radius), up, -radius), scale(right, 2 * radius), scale(up, 2 * radius), color);
  }

  private emit(
    count: number,
    particle: (i: number) => Pick<Particle, "at" | "color" | "size" | "life"> & Partial<Particle>,
  ): void {
    for (let i = 0; i < count; i++) {
      keep(this.particles, maxParticles, {
        layer: Layer.puff,
        velocity: [0, 0, 0],
        growth: 0,
        weight: 0,
        age: 0,
        ...particle(i),
      });
    }
  }

  tracer(from: V, to: V): void {
    keep(this.tracers, maxTracers, { from, way: unit(sub(to, from)), length: distance(from, to), flown: 0 });
  }

  impact(spot: V, normal: V): void {
    keep(this.holes, maxHoles, { at: spot, normal });
    const at = add(spot, normal, 0.08);
    const dust = faded(paint(0xd8c6a2, 1), 0.7);
    this.emit(3, (i) => ({
      at,
      velocity: add(scatter(0.3), normal, 0.3 + 0.4 * i),
      color: dust,
      size: 0.08,
      growth: 0.5,
      life: 0.6,
    }));
    this.spray(at, normal, paint(0xffd080), 0.02);
  }

  blood(at: V): void {
    this.emit(3, () => ({ at, velocity: scatter(0.6), color: paint(0x9a1010, 1), size: 0.14, growth: 0.7, life: 0.35 }));
    this.spray(at, [0, 0.3, 0], paint(0x800808, 1), 0.04);
  }

  private spray(at: V, way: V, color: Paint, size: number): void {
    this.emit(6, () => ({ layer: Layer.glow, at, velocity: add(scatter(2), way, 2.5), color, size, weight: 9, life: 0.35 }));
  }

  flashbang(at: V): void {
    this.emit(1, () => ({ layer: Layer.glow, at, color: paint(0xffffff), size: 2.5, growth: 8, life: 0.25 }));
    this.emit(4, () => ({
      at,
      velocity: scatter(0.5),
      color: faded(paint(0xffffff, 1), 0.5),
      size: 0.2,
      growth: 0.5,
      life: 1.2,
    }));
  }

  explosion(at: V): void {
    const rising = (speed: number): V => add(scatter(speed), [0, speed, 0]);
    this.emit(14, () => ({ at, velocity: rising(2), color: paint(0x3a332e, 1), size: 1.2, growth: 0.9, life: 4.5 }));
    this.emit(14, (i) => ({
      at,
      velocity: rising(4.5),
      color: paint([0xb8380c, 0xff7a20, 0xffc860][i % 3] ?? 0, 0.85),
      size: 1.2,
      growth: 1.6,
      life: 1.5,
    }));
    this.emit(40, () => ({
      layer: Layer.glow,
      at,
      velocity: rising(11),
      color: paint(0xffc060),
      size: 0.12,
      weight: 12,
      life: 2,
    }));
  }

  clear(): void {
    this.holes = [];
  }

  drawHoles(): void {
    for (const { at, normal } of this.holes) this.patch(Layer.hole, at, normal, 0.07, paint(0xffffff, 1));
  }

  draw(eye: Pose, dt: number): void {
    for (const p of this.particles) {
      const color = faded(p.color, clamp(1.6 * (1 - p.age / p.life)));
      this.billboard(eye, p.layer, p.at, p.size + p.growth * p.age, color, tau * noise(p.velocity[0] * 999, 0));
      p.at = add(p.at, p.velocity, dt);
      p.velocity = add(p.velocity, [0, -p.weight, 0], dt);
      p.age += dt;
    }
    this.sprites.layer = Layer.glow;
    for (const tracer of this.tracers) {
      const { from, way, length, flown } = tracer;
      const tail = add(from, way, flown);
      const width = scale(unit(cross(sub(eye.at, tail), way)), 0.016 + 0.003 * distance(eye.at, tail));
      this.sprites.quad(add(tail, width, -0.5), scale(way, Math.min(7, length - flown)), width, paint(0xffe0a0, 0.3));
      tracer.flown += tracerSpeed * Math.min(dt, 0.025);
    }
    this.particles = this.particles.filter((p) => p.age < p.life);
    this.tracers = this.tracers.filter((tracer) => tracer.flown < tracer.length);
  }
}
