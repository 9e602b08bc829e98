/** A note slides from one pitch to another. With no wave it is noise, below that pitch. */
type Note = [wave: OscillatorType | undefined, from: number, to: number, seconds: number, volume: number, delay?: number];

function tune(...pitches: number[]): Note[] {
  return pitches.map((pitch, i) => ["triangle", pitch, pitch, 0.28, 0.2, i * 0.11]);
}

const sounds = {
  shot: [["square", 1100, 260, 0.09, 0.05]],
  beam: [
    ["sawtooth", 520, 60, 0.4, 0.13],
    [undefined, 5000, 500, 0.3, 0.12],
  ],
  charge: [["sine", 420, 900, 0.16, 0.08]],
  hit: [["square", 210, 140, 0.04, 0.05]],
  pop: [[undefined, 2400, 120, 0.28, 0.3]],
  boom: [
    [undefined, 1600, 40, 1.3, 0.6],
    ["sine", 110, 28, 0.9, 0.4],
  ],
  alarm: [0, 0.5, 1].map((delay): Note => ["sawtooth", 190, 330, 0.42, 0.09, delay]),
  pod: tune(660, 880, 1320),
  stage: tune(392, 523, 659, 784),
  won: tune(523, 659, 784, 1047, 784, 1047, 1319),
  lost: tune(392, 311, 262, 196),
} satisfies Record<string, Note[]>;

/** Synthesised effects. Browsers allow sound only after a key or a tap. */
export class Sound {
  private audio: { context: AudioContext; hiss: AudioBuffer } | undefined;
  private on = true;
  private readonly played = new Map<string, number>();

  constructor(private readonly button: HTMLButtonElement) {
    for (const gesture of ["keydown", "pointerup"]) addEventListener(gesture, () => this.wake());
    button.addEventListener("click", () => this.toggle());
  }

  toggle(): void {
    this.on = !this.on;
    this.button.ariaPressed = String(this.on);
    this.button.blur(); // or it would take the fire key
  }

  play(name: keyof typeof sounds): void {
    if (!this.on || document.hidden || this.audio?.context.state !== "running") return;
    const { context, hiss } = this.audio;
    // Several at once would only be louder.
    if (context.currentTime - (this.played.get(name) ?? -1) < 0.04) return;
    this.played.set(name, context.currentTime);
    for (const [wave, from, to, seconds, volume, delay = 0] of sounds[name] as Note[]) {
      const start = context.currentTime + delay;
      const source = wave ? new OscillatorNode(context, { type: wave }) : new AudioBufferSourceNode(context, { buffer: hiss });
      const filter = new BiquadFilterNode(context, { frequency: 6000 });
      const gain = new GainNode(context);
      const pitch = source instanceof OscillatorNode ? source.frequency : filter.frequency;
      pitch.setValueAtTime(from, start).exponentialRampToValueAtTime(to, start + seconds);
      gain.gain.setValueAtTime(volume, start).exponentialRampToValueAtTime(0.002, start + seconds);
      source.connect(filter).connect(gain).connect(context.destination);
      source.start(start);
      source.stop(start + seconds);
    }
  }

  private wake(): void {
    if (!this.audio) {
      const context = new AudioContext();
      const hiss = context.createBuffer(1, 2 * context.sampleRate, context.sampleRate);
      hiss.getChannelData(0).set(Float32Array.from({ length: hiss.length }, () => Math.random() * 2 - 1));
      this.audio = { context, hiss };
    }
    if (this.audio.context.state === "suspended") void this.audio.context.resume();
  }
}
