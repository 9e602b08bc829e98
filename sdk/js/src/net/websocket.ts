/** The transport that gets through wherever a web page does. */

import { type Candidate, Mailbox, mostWaiting } from "./socket.js";

const leftCode = 4001;

/** As much of the standard WebSocket as the client uses. The `ws` package's fits too. */
export type WebSocketClass = new (
  url: string,
  protocol: string,
) => {
  binaryType: string;
  readonly readyState: number;
  readonly bufferedAmount: number;
  send(data: Uint8Array<ArrayBuffer>): void;
  close(code?: number): void;
  addEventListener(type: "open" | "close" | "error", listener: () => void): void;
  addEventListener(type: "message", listener: (event: { data: unknown }) => void): void;
};

/** Opens a WebSocket. An abort before it is open closes it. */
export function openWebSocket(base: URL, Class: WebSocketClass, signal: AbortSignal): Promise<Candidate> {
  const url = new URL("play", base).href.replace(/^http/, "ws");
  return new Promise((resolve, reject) => {
    const socket = new Class(url, "tickwire.1");
    const mailbox = new Mailbox();
    let verdict: { resolve(verdict: number): void; reject(error: Error): void } | undefined;
    const abort = (): void => {
      reject(signal.reason);
      socket.close();
    };
    const ended = (): void => {
      reject(new Error(`no WebSocket could be opened to ${url}`));
      verdict?.reject(new Error("the server did not answer"));
      mailbox.end();
    };
    // State 1 is open.
    const send = (bytes: Uint8Array): void => {
      if (socket.readyState === 1 && socket.bufferedAmount <= mostWaiting) socket.send(bytes as Uint8Array<ArrayBuffer>);
    };

    signal.addEventListener("abort", abort);
    socket.binaryType = "arraybuffer";
    socket.addEventListener("close", ended);
    socket.addEventListener("error", ended);
    socket.addEventListener("message", ({ data }) => {
      if (typeof data === "string") return;
      const bytes = new Uint8Array(data as ArrayBuffer);
      if (verdict) verdict.resolve(bytes[0] ?? 255);
      else mailbox.put(bytes);
      verdict = undefined;
    });
    socket.addEventListener("open", () => {
      signal.removeEventListener("abort", abort);
      resolve({
        transport: "websocket",
        hello: (ticket) =>
          new Promise((resolve, reject) => {
            verdict = { resolve, reject };
            if (socket.readyState === 1) send(ticket);
            else ended();
          }),
        listen: (receive, closed) => mailbox.listen(receive, closed),
        send,
        close: (left) => socket.close(left ? leftCode : 1000),
      });
    });
  });
}
