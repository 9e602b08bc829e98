import { distance, dot, Pose, sub, unit, type V } from "./gl/math";

/** One part of a sound: a wave or filtered noise, which glides between two pitches as it dies away. */
type Voice = [kind: OscillatorType | "noise", from: number, to: number, seconds: number, volume: number, delay?: number];

const gun = (crack: number, thump: number, seconds: number, volume: number): Voice[] => [
  ["noise", crack, crack / 10, seconds, volume],
  ["triangle", thump, 40, seconds * 0.6, volume],
  ["noise", crack / 5, 150, seconds * 3, volume * 0.25, 0.04],
];
const click = (pitch: number, delay = 0): Voice => ["noise", pitch, pitch / 2, 0.05, 0.3, delay];
const tune = (...pitches: number[]): Voice[] => pitches.map((pitch, i) => ["triangle", pitch, pitch, 0.5, 0.22, i * 0.13]);

const sounds = {
  swish: [["noise", 700, 4000, 0.16, 0.2]],
  glock: gun(7000, 260, 0.13, 0.55),
  usp: gun(3200, 340, 0.08, 0.45),
  ak47: gun(5200, 150, 0.24, 0.8),
  m4a1: gun(8500, 210, 0.15, 0.65),
  awp: [...gun(6000, 110, 0.55, 1), click(3000, 0.75), click(4500, 1.05)],
  step: [
    ["noise", 1100, 250, 0.1, 0.22],
    ["sine", 95, 55, 0.07, 0.14],
  ],
  magazineOut: [click(3500, 0.2), click(1800, 0.45)],
  magazineIn: [click(2400), click(6000, 0.09)],
  draw: [click(5000), click(3000, 0.07)],
  empty: [click(7000)],
  hit: [
    ["square", 1500, 1100, 0.05, 0.08],
    ["noise", 1200, 300, 0.08, 0.4],
  ],
  kill: [
    ["sine", 1320, 1320, 0.3, 0.2],
    ["sine", 1980, 1980, 0.35, 0.16, 0.06],
  ],
  hurt: [
    ["sine", 150, 50, 0.2, 0.7],
    ["noise", 900, 200, 0.14, 0.5],
  ],
  work: [0, 0.2, 0.35, 0.6].map((delay): Voice => ["square", 900 + 700 * delay, 900 + 700 * delay, 0.07, 0.06, delay]),
  beep: [["sine", 2350, 2350, 0.16, 0.4]],
  explosion: [
    ["noise", 2500, 50, 3, 5],
    ["sine", 80, 22, 2, 4],
  ],
  flashbang: gun(9000, 200, 0.35, 1.2),
  ringing: [["sine", 3400, 3300, 3, 0.07]],
  smoke: [["noise", 7000, 2500, 2, 0.3]],
  buy: [click(4000), ["sine", 1760, 1760, 0.15, 0.1, 0.05]],
  start: tune(440, 660),
  planted: tune(622, 466, 622, 466),
  won: tune(392, 494, 587, 784),
  lost: tune(392, 349, 311, 262),
} satisfies Record<string, Voice[]>;

export type SoundName = keyof typeof sounds;

/** A sound is at half its volume at this distance. */
const halfVolume = 7;

export class Sound {
  muted = false;
  ear = new Pose();
  private output: { context: AudioContext; bus: AudioNode; noise: AudioBuffer } | undefined;

  /** Browsers allow sound only after a click or a key, so call it from one. */
  wake(): void {
    if (!this.output) {
      const context = new AudioContext();
      const noise = context.createBuffer(1, context.sampleRate, context.sampleRate);
      noise.copyToChannel(
        Float32Array.from({ length: noise.length }, () => 2 * Math.random() - 1),
        0,
      );
      const bus = new DynamicsCompressorNode(context);
      bus.connect(new GainNode(context, { gain: 0.5 })).connect(context.destination);
      this.output = { context, bus, noise };
    }
    this.output.context.resume().catch(() => undefined); // there may be no speaker
  }

  /** With no place, the sound is the player's own. */
  play(name: SoundName, at?: V): void {
    if (this.muted || document.hidden || this.output?.context.state !== "running") return;
    const { context, bus, noise } = this.output;
    const far = at ? distance(at, this.ear.at) : 0;
    const way = unit(sub(at ?? this.ear.at, this.ear.at));
    // What is far off or behind is duller.
    const frequency = (dot(way, this.ear.ahead) < -0.3 ? 5000 : 16000) / (1 + far / 10);
    const air = new BiquadFilterNode(context, { frequency: Math.min(frequency, context.sampleRate / 2) });
    air.connect(new StereoPannerNode(context, { pan: 0.85 * dot(way, this.ear.right) })).connect(bus);
    const voices: Voice[] = sounds[name];
    for (const [kind, from, to, seconds, volume, delay = 0] of voices) {
      const [start, end] = [context.currentTime + delay, context.currentTime + delay + seconds];
      const tone = kind === "noise" ? new BiquadFilterNode(context) : new OscillatorNode(context, { type: kind });
      const source = tone instanceof OscillatorNode ? tone : new AudioBufferSourceNode(context, { buffer: noise, loop: true });
      const envelope = new GainNode(context, { gain: 0 });
      tone.frequency.setValueAtTime(from, start).exponentialRampToValueAtTime(to, end);
      envelope.gain.setValueAtTime(volume / (1 + far / halfVolume), start).exponentialRampToValueAtTime(0.001, end);
      tone.connect(envelope).connect(air);
      if (source instanceof OscillatorNode) source.start(start);
      else {
        source.connect(tone);
        source.start(start, Math.random());
      }
      source.stop(end);
    }
  }
}
