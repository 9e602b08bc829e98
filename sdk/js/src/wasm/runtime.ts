/** Starts a Go program that calls bridge.Run, and carries calls to it. */
import { type Conditions, Disconnect, type JoinOptions } from "../api.js";
import { errorOf, type Failure } from "./frame.js";
import { Reader } from "./values.js";

/** That of what passes between this folder and the Go package bridge. */
const version = 1;

/** As Go numbers them. */
const transports = { websocket: 2, webtransport: 3 };

export interface WasmOptions extends JoinOptions {
  /**
   * The wasm file's URL. Go's `wasm_exec.js` is loaded from beside it, unless that has been loaded already.
   * In Node, load that first and give the file's bytes.
   */
  wasm: string | URL | BufferSource;
}

interface GoRuntime {
  env: Record<string, string>;
  importObject: WebAssembly.Imports;
  _resume(): void;
  _scheduledTimeouts: Map<number, number>;
  run(instance: WebAssembly.Instance): Promise<void>;
}

type Serve = (what: string, ...args: unknown[]) => number | Failure | undefined;

const globals = globalThis as unknown as Record<string, unknown> & { Go?: new () => GoRuntime };

export function whole({ rtt = 0, jitter = 0, loss = 0 }: Conditions = {}): Required<Conditions> {
  return { rtt: Number(rtt), jitter: Number(jitter), loss: Number(loss) };
}

function loadScript(url: URL): Promise<void> {
  return new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = url.href;
    script.onload = () => resolve();
    script.onerror = () => reject(new Error(`${url} could not be loaded; it comes with Go, in lib/wasm`));
    document.head.append(script);
  });
}

async function compile(wasm: WasmOptions["wasm"], signal?: AbortSignal): Promise<WebAssembly.Module> {
  if (typeof wasm !== "string" && !(wasm instanceof URL)) return WebAssembly.compile(wasm);
  const page = typeof document === "undefined" ? undefined : document;
  const url = new URL(wasm, page?.baseURI);
  const fetchModule = async (): Promise<WebAssembly.Module> => {
    const response = await fetch(url, { signal });
    if (!response.ok) throw new Error(`${url} answered with status ${response.status}: ${await response.text()}`);
    const streams = response.headers.get("Content-Type") === "application/wasm";
    return streams ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
  };
  const [module] = await Promise.all([fetchModule(), page && !globals.Go && loadScript(new URL("wasm_exec.js", url))]);
  return module;
}

let started = 0;

export class Runtime {
  /** Go calls these when the page should poll, and when it has finished closing. */
  onWake = (): void => {};
  onClosed = (): void => {};
  /** It is set once the program has panicked or exited. */
  stopped: Disconnect | undefined;
  private serve: Serve | undefined;
  private bytes = new Uint8Array(1 << 16);

  /** Resolves once the Go client has joined. */
  static async start(options: WasmOptions): Promise<Runtime> {
    const { signal, transport } = options;
    if (transport !== undefined && transport !== "websocket" && transport !== "webtransport") {
      throw new Error(`there is no transport ${JSON.stringify(transport)}; choose webtransport or websocket`);
    }
    const module = await compile(options.wasm, signal);
    if (!globals.Go) throw new Error("Go's wasm_exec.js has not been loaded");
    const go = new globals.Go();
    const instance = await WebAssembly.instantiate(module, go.importObject);
    signal?.throwIfAborted();
    const runtime = new Runtime();
    const name = `tickwire bridge ${++started} ${Math.random()}`;
    const joining = new AbortController();
    try {
      await new Promise<void>((resolve, reject) => {
        const page = { ...runtime.page(options, resolve), fail: (why: Failure) => reject(errorOf(why)), abort: () => {} };
        const abort = (): void => {
          reject(signal?.reason);
          page.abort();
        };
        signal?.addEventListener("abort", abort, { signal: joining.signal });
        globals[name] = page;
        go.env = { TICKWIRE_BRIDGE: name };
        const stop = (): void => {
          // Or its timers and sockets would go on throwing.
          go._resume = () => {};
          for (const timer of go._scheduledTimeouts.values()) clearTimeout(timer);
          reject(runtime.stop());
        };
        go.run(instance).then(stop, stop);
      });
    } finally {
      joining.abort();
      delete globals[name];
    }
    return runtime;
  }

  /** What Go sees of the page. Its calls are put off, since Go must not be entered while it is running. */
  private page(options: JoinOptions, joined: () => void): object {
    if (options.url && !/^(https?:\/\/|[./])/i.test(options.url)) {
      throw new TypeError(`the url ${JSON.stringify(options.url)} must be like http://127.0.0.1:7777, or a path`);
    }
    const url = options.url && new URL(options.url, typeof document === "undefined" ? undefined : document.baseURI).href;
    return {
      version,
      url: url ?? "",
      ticket: options.ticket ?? "",
      joinUrl: options.joinUrl ?? "",
      token: options.token ?? "",
      room: String(options.room ?? ""),
      code: String(options.code ?? ""),
      create: options.create ? 1 : 0,
      private: options.private ? 1 : 0,
      capacity: Number(options.capacity ?? 0),
      spectate: options.spectate ? 1 : 0,
      properties: Object.entries(options.properties ?? {})
        .flat()
        .map(String),
      transport: options.transport ? transports[options.transport] : 0,
      conditions: whole(options.conditions),
      ready: (serve: Serve): void => {
        this.serve = serve;
        joined();
      },
      buffer: (size: number): Uint8Array => {
        if (size > this.bytes.length) this.bytes = new Uint8Array(2 * size);
        return this.bytes;
      },
      wake: (): void => queueMicrotask(() => this.onWake()),
      closed: (): void => queueMicrotask(() => this.onClosed()),
    };
  }

  private stop(): Disconnect {
    this.stopped ??= new Disconnect(0, "the Go program has stopped; the console says why");
    queueMicrotask(() => this.onClosed());
    return this.stopped;
  }

  /** Returns Go's answer, which lasts until the next call, or throws its error. */
  call(what: string, ...args: unknown[]): Reader | undefined {
    const answer = this.stopped ? undefined : this.serve?.(what, ...args);
    if (answer === undefined) throw this.stop();
    if (typeof answer !== "number") throw errorOf(answer);
    return answer > 0 ? new Reader(this.bytes.buffer, answer) : undefined;
  }
}
