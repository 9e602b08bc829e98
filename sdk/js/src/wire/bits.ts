/** The streams of bits that packets and messages are made of. */

/** The server has sent what the wire format does not allow. */
export class Malformed extends Error {}

export function check(ok: unknown, problem: string): asserts ok {
  if (!ok) throw new Malformed(problem);
}

/** The remainder that is never negative. */
export function mod(x: number, m: number): number {
  return x - Math.floor(x / m) * m;
}

/** The number nearest to zero that has the same low bits as `x`. */
export function signed(x: number, bits: number): number {
  return (x << (32 - bits)) >> (32 - bits);
}

export function lowBits(x: number, bits: number): number {
  return (x << (32 - bits)) >>> (32 - bits);
}

/** NaN gives the least. */
export function clamp(x: number, least: number, most: number): number {
  return x > least ? Math.min(x, most) : least;
}

/** Maps 0, 1, 2, 3 to 0, −1, 1, −2. */
export function unzigzag(z: number): number {
  return (z >>> 1) ^ -(z & 1);
}

export function trailingZeros(x: number): number {
  return 32 - Math.clz32(~x & (x - 1));
}

export const noBytes: Uint8Array = new Uint8Array(0);
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const encoder = new TextEncoder();

export function toText(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

/** Encodes as much of the text as fits, cutting between characters. */
export function fromText(text: string, most = Infinity): Uint8Array {
  const bytes = encoder.encode(text);
  return bytes.length <= most ? bytes : bytes.subarray(0, encoder.encodeInto(text, bytes.subarray(0, most)).written);
}

export function join(pieces: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
  let filled = 0;
  for (const piece of pieces) {
    whole.set(piece, filled);
    filled += piece.length;
  }
  return whole;
}

export class Reader {
  position = 0;
  /** Where the stream ends, in bits. */
  declare end: number;
  readonly #data: Uint8Array;

  constructor(data: Uint8Array) {
    this.#data = data;
    this.end = data.length * 8;
  }

  /** Gives the next 25 bits, and perhaps more, without moving on. Beyond the data they are zero. */
  peek(): number {
    const data = this.#data;
    const i = this.position >>> 3;
    return (data[i]! | (data[i + 1]! << 8) | (data[i + 2]! << 16) | (data[i + 3]! << 24)) >> (this.position & 7);
  }

  skip(bits: number): void {
    this.position += bits;
    check(this.position <= this.end, "a stream ends too soon");
  }

  bit(): number {
    return this.bits(1);
  }

  /** Reads up to 32 bits. */
  bits(n: number): number {
    if (n > 25) return this.bits(16) + this.bits(n - 16) * 65536;
    const value = this.peek() & ((1 << n) - 1);
    this.skip(n);
    return value;
  }

  /** Reads zeros up to and including a one, or `most` of them (up to 24), and returns how many zeros there were. */
  zeros(most: number): number {
    const zeros = Math.min(trailingZeros(this.peek()), most);
    this.skip(zeros < most ? zeros + 1 : most);
    return zeros;
  }

  count(most = 2 ** 32): number {
    let k = this.zeros(24);
    if (k === 24) k += this.zeros(9);

    const value = (k < 31 ? 1 << k : 2 ** k) - 1 + this.bits(k);
    check(k <= 32 && value <= most, "a number is over its limit");
    return value;
  }

  u64(): bigint {
    return BigInt(this.bits(32)) | (BigInt(this.bits(32)) << 32n);
  }

  tick(): number {
    const tick = Number(this.u64());
    check(tick < 2 ** 46, "a number is over its limit");
    return tick;
  }

  f64(): number {
    return new Float64Array(BigUint64Array.of(this.u64()).buffer)[0]!;
  }

  blob(most: number): Uint8Array {
    const bytes = new Uint8Array(this.count(Math.min(most, (this.end - this.position) >> 3)));
    for (let i = 0; i < bytes.length; i++) bytes[i] = this.bits(8);
    return bytes;
  }

  text(most = 128): string {
    return toText(this.blob(most));
  }

  id(): string {
    const width = this.bits(5);

    const index = this.bits(width);
    const generation = width === 24 ? this.bits(24) : this.count(2 ** 24 - 2) + 1;
    check(generation && width <= 24, "bad id");
    return `${index}.${generation}`;
  }

  target(): string {
    return this.bit() ? this.id() : "";
  }

  /** Gives the bytes that follow the padding. */
  rest(): Uint8Array {
    return this.#data.subarray((this.position + 7) >>> 3);
  }
}

/** Gives an id's index and generation, which are both 0 for none. */
export function splitId(id: string): [number, number] {
  if (id === "") return [0, 0];
  const parts = `${id}`.split(".").map(Number);
  if (parts.length !== 2 || !parts[1] || parts.some((part) => part !== lowBits(part, 24)))
    throw new TypeError(` ${id} is no entity's id`);
  return parts as [number, number];
}

export class Writer {
  position = 0;
  readonly #data: number[] = [];

  /** Writes the low `n` bits of a number, up to 32. */
  bits(value: number, n: number): this {
    for (let done = 0; done < n; ) {
      const i = this.position >>> 3;
      const used = this.position & 7;
      const taken = Math.min(8 - used, n - done);
      this.#data[i] = (used && this.#data[i]!) | (lowBits(value >>> done, taken) << used);
      done += taken;
      this.position += taken;
    }
    return this;
  }

  bit(value: number | boolean): this {
    return this.bits(value ? 1 : 0, 1);
  }

  count(value: number): this {
    const k = 31 - Math.clz32(value + 1);
    return this.bits(0, k)
      .bit(1)
      .bits(value + 1, k);
  }

  append(bytes: ArrayLike<number>, bits = bytes.length * 8): this {
    for (let i = 0; i * 8 < bits; i++) this.bits(bytes[i]!, Math.min(8, bits - i * 8));
    return this;
  }

  blob(bytes: Uint8Array): this {
    return this.count(bytes.length).append(bytes);
  }

  id(id: string): this {
    const [index, generation] = splitId(id);
    const width = 32 - Math.clz32(index);
    this.bits(width, 5).bits(index, width);
    return width === 24 ? this.bits(generation, 24) : this.count(generation - 1);
  }

  target(id: string): this {
    return id === "" ? this.bit(0) : this.bit(1).id(id);
  }

  /** Adds what another has written. */
  add(other: Writer): this {
    return this.append(other.#data, other.position);
  }

  /** Gives what has been written, padded. */
  bytes(): Uint8Array {
    return new Uint8Array(this.#data);
  }
}
