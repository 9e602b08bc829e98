import { tau } from "../kit";
import { light, line, type Pen } from "./art/pen";

const mostParticles = 700;

interface Particle {
  look: "spark" | "fire" | "ring";
  x: number;
  y: number;
  vx: number;
  vy: number;
  size: number;
  color: string;
  /** In seconds. It waits while this is negative. */
  age: number;
  life: number;
}

/** Sparks, fireballs and the shaking of the screen. */
export class Effects {
  private particles: Particle[] = [];
  private quake = 0;
  private readonly calm = matchMedia("(prefers-reduced-motion: reduce)");

  sparks(x: number, y: number, color: string, count: number, speed: number, delay = 0): void {
    for (let i = 0; i < count; i++) {
      const [turn, pace] = [Math.random() * tau, speed * (0.3 + Math.random())];
      const life = 0.25 + Math.random() * 0.4;
      this.add({
        look: "spark",
        x,
        y,
        vx: pace * Math.cos(turn),
        vy: pace * Math.sin(turn),
        size: 1.6,
        color,
        age: -delay,
        life,
      });
    }
  }

  blast(x: number, y: number, size: number, color: string, delay = 0): void {
    const still = { x, y, vx: 0, vy: 0, age: -delay };
    this.add({ ...still, look: "ring", size: size * 2, color, life: 0.4 });
    this.add({ ...still, look: "fire", size: size * 1.3, color: "#ffffff", life: 0.18 });
    for (let i = 0; i < 5; i++) {
      const [vx, vy] = [(Math.random() - 0.7) * size * 5, (Math.random() - 0.5) * size * 5];
      this.add({ ...still, look: "fire", vx, vy, size: size * 1.2, color: i % 2 ? color : "#ff8a2e", life: 0.5 });
    }
    this.sparks(x, y, color, size / 1.5, 130 + size * 4, delay);
  }

  shake(pixels: number): void {
    if (!this.calm.matches) this.quake = Math.max(this.quake, pixels);
  }

  /** Moves the pen by this frame's shake. */
  jolt(pen: Pen, dt: number): void {
    this.quake = Math.max(0, this.quake - 14 * dt);
    pen.translate((Math.random() - 0.5) * this.quake, (Math.random() - 0.5) * this.quake);
  }

  draw(pen: Pen, dt: number): void {
    for (const p of this.particles) {
      p.age += dt;
      if (p.age < 0 || p.age >= p.life) continue;
      const spent = p.age / p.life;
      p.x += p.vx * dt * (1 - spent);
      p.y += p.vy * dt * (1 - spent);
      pen.globalAlpha = 1 - spent;
      if (p.look === "fire") light(pen, p.x, p.y, p.size * (0.7 + spent), p.color);
      else if (p.look === "spark") line(pen, p.color, p.size, [p.x, p.y], [p.x - p.vx * 0.03, p.y - p.vy * 0.03]);
      else {
        pen.strokeStyle = p.color;
        pen.lineWidth = 3 * (1 - spent);
        pen.beginPath();
        pen.arc(p.x, p.y, p.size * Math.sqrt(spent), 0, tau);
        pen.stroke();
      }
    }
    pen.globalAlpha = 1;
    this.particles = this.particles.filter((p) => p.age < p.life);
  }

  private add(particle: Particle): void {
    if (this.particles.length < mostParticles) this.particles.push(particle);
  }
}
