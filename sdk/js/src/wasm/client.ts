import { type Conditions, Disconnect, type Remove } from "../api.js";
import { type Mirror, World } from "./frame.js";
import { type Runtime, whole } from "./runtime.js";
import { type Decode, forGo, type Reader } from "./values.js";

type Handler = (...args: never[]) => void;

/** The untyped side of a WasmClient. */
export class Bridge extends World {
  private readonly handlers: Map<string, Set<Handler>>;
  private serial = 0;
  private polling = false;
  private closing: Promise<void> | undefined;

  constructor(private readonly runtime: Runtime) {
    const handlers = new Map<string, Set<Handler>>();
    super(runtime.call("describe") as Reader, (topic, ...args) => tell(handlers.get(topic), topic, args));
    this.handlers = handlers;
    runtime.onWake = runtime.onClosed = () => this.advance("idle");
  }

  poll(): boolean {
    if (this.polling) throw new Error("poll was called from a handler that poll had called");
    this.advance("poll");
    return this.status !== "closed";
  }

  private advance(how: "poll" | "idle"): void {
    if (this.status === "closed") return;
    this.polling = true;
    try {
      this.apply(this.runtime.call(how) as Reader);
    } catch (error) {
      if (!this.runtime.stopped) throw error;
      this.abandon(this.runtime.stopped);
    } finally {
      this.polling = false;
    }
  }

  close(): Promise<void> {
    this.closing ??= new Promise((resolve) => {
      this.runtime.onClosed = () => {
        this.advance("idle");
        resolve();
      };
      if (this.runtime.stopped) queueMicrotask(this.runtime.onClosed);
      else this.runtime.call("close");
    });
    return this.closing;
  }

  *all(...components: string[]): Iterable<Mirror> {
    for (const entity of this.entities.values()) {
      if (components.every((name) => name in entity.state)) yield entity;
    }
  }

  private answer(decode: Decode | undefined, what: string, ...args: unknown[]): unknown {
    const reader = this.runtime.call(what, ...args);
    return reader?.number() ? decode?.(reader) : undefined;
  }

  constant(table: string, name: string): unknown {
    return this.answer(this.constants.get(table), "constant", String(table), String(name));
  }

  call(name: string, args: unknown = {}): unknown {
    return this.answer(this.results.get(name), "call", String(name), forGo(args));
  }

  on(topic: string, handle: Handler): Remove {
    const own: Handler = (...args) => handle(...args); // so that adding one twice counts twice
    const handlers = this.handlers.get(topic) ?? new Set();
    this.handlers.set(topic, handlers.add(own));
    return () => void handlers.delete(own);
  }

  onChange(component: string, handle: Handler): Remove {
    return this.on(`change ${declared(this.components, "component", component)}`, handle);
  }

  onEvent(event: string, handle: Handler): Remove {
    return this.on(`event ${declared(this.events, "event", event)}`, handle);
  }

  onAction(action: string, handle: Handler): Remove {
    return this.on(`action ${declared(this.events, "action", action)}`, handle);
  }

  onCommand(id: number, handle: Handler): Remove {
    return this.on(`command ${id}`, handle);
  }

  setInput(input: unknown): void {
    if (!this.runtime.stopped) this.runtime.call("input", forGo(input));
  }

  private post(what: string, name: string, value: unknown, target = "", serial = 0): void {
    this.runtime.call(what, String(name), forGo(value), String(target), serial);
  }

  private ask(what: string, name: string, value: unknown, target?: string, decode?: Decode): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.status !== "connected") throw this.disconnect ?? new Disconnect(3, "the client is resuming");
      this.post(what, name, value, target, ++this.serial);
      this.pending.set(this.serial, { decode, resolve, reject });
    });
  }

  send(event: string, value: unknown, target?: string): void {
    this.post("send", event, value, target);
  }

  request(request: string, value: unknown, target?: string): Promise<unknown> {
    return this.ask("request", request, value, target, this.replies.get(request));
  }

  propose(target: string, component: string, changes: unknown): Promise<unknown> {
    return this.ask("propose", component, changes, target);
  }

  write(target: string, component: string, changes: unknown): void {
    this.post("write", component, changes, target);
  }

  command(id: number, data: Uint8Array): void {
    this.runtime.call("command", Number(id), forGo(data));
  }

  relay(id: number, to: string, data: Uint8Array): void {
    this.runtime.call("relay", Number(id), forGo(data), String(to));
  }

  setConditions(conditions: Conditions): void {
    this.runtime.call("conditions", whole(conditions));
  }

  setPrediction(on: boolean): void {
    this.runtime.call("prediction", Boolean(on));
  }

  setInterpolation(on: boolean): void {
    this.runtime.call("interpolation", Boolean(on));
  }

  setInputDelay(ticks: number): void {
    this.runtime.call("delay", Number(ticks) || 0);
  }
}

function declared(list: { name: string }[], what: string, name: string): string {
  if (!list.some((item) => item.name === name)) throw new Error(`the game has no ${what} ${JSON.stringify(name)}`);
  return name;
}

/** A handler that throws is reported, and spoils nothing else. */
function tell(handlers: Set<Handler> | undefined, topic: string, args: unknown[]): void {
  if (!handlers?.size) {
    if (topic === "refusal") console.warn(`tickwire: ${(args[0] as Error).message}`);
    return;
  }
  for (const handle of [...handlers]) {
    try {
      handle(...(args as never[]));
    } catch (error) {
      (globalThis.reportError ?? console.error)(error);
    }
  }
}
