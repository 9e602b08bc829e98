import type { Vec2 } from "tickwire";
import { disc, type Pen, tau } from "./art/pen";

const mostSparks = 600;
const floatSeconds = 1.4;

interface Spark extends Vec2 {
  speed: Vec2;
  colour: string;
  life: number;
  age: number;
}

/** Text at a place in the world. */
export interface Label extends Vec2 {
  text: string;
  colour: string;
  font: string;
  opacity?: number;
}

/** Particles and floating text, which exist on this client alone. */
export class Effects {
  /** How hard the screen flinches, from 1 down to 0. */
  pain = 0;
  private sparks: Spark[] = [];
  private floats: (Label & { age: number })[] = [];

  burst(at: Vec2, colour: string, count: number, speed: number, life = 0.6): void {
    for (let i = 0; i < count && this.sparks.length < mostSparks; i++) {
      const [angle, pace] = [tau * Math.random(), speed * (0.3 + Math.random())];
      const velocity = { X: pace * Math.cos(angle), Y: 0.7 * pace * Math.sin(angle) };
      this.sparks.push({ X: at.X, Y: at.Y - 0.3, speed: velocity, colour, life: life * (0.6 + 0.8 * Math.random()), age: 0 });
    }
  }

  /** Gives off a spark now and then: `expected` is how many on average, at most 1. */
  smoulder(at: Vec2, colour: string, expected: number, speed: number, life: number): void {
    if (Math.random() < expected) this.burst(at, colour, 1, speed, life);
  }

  float(at: Vec2, text: string, colour: string): void {
    this.floats = [...this.floats.slice(-31), { X: at.X, Y: at.Y - 1.75, text, colour, font: "bold 17px", age: 0 }];
  }

  advance(dt: number): void {
    this.pain = Math.max(0, this.pain - 3 * dt);
    for (const spark of this.sparks) {
      spark.age += dt;
      spark.X += spark.speed.X * dt;
      spark.Y += (spark.speed.Y - 0.7) * dt;
      spark.speed.X *= 1 - 3 * dt;
      spark.speed.Y *= 1 - 3 * dt;
    }
    for (const float of this.floats) {
      float.age += dt;
      float.Y -= 0.6 * dt;
      float.opacity = Math.min(1, 2.5 * (floatSeconds - float.age));
    }
    this.sparks = this.sparks.filter((spark) => spark.age < spark.life);
    this.floats = this.floats.filter((float) => float.age < floatSeconds);
  }

  draw(pen: Pen): void {
    pen.globalCompositeOperation = "lighter";
    for (const spark of this.sparks) disc(pen, spark.X, spark.Y, 0.012 + 0.055 * (1 - spark.age / spark.life), spark.colour);
    pen.globalCompositeOperation = "source-over";
  }

  labels(): readonly Label[] {
    return this.floats;
  }
}
