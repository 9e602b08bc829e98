/** The transport that gets through wherever a web page does. */

import { Bytes, type Candidate, Mailbox } from "./socket.js";

enum Closing {
  Normal = 1000,
  Left = 4001,
}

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

export function startWebSocket(base: string, Class: WebSocketClass): Candidate {
  const url = new URL("play", base).href.replace(/^http/, "ws");
  const socket = new Class(url, "tickwire.1");
  const mailbox = new Mailbox();
  let answer: ((verdict?: number) => void) | undefined;
  const verdict = new Promise<number | undefined>((resolve) => {
    answer = resolve;
  });
  // State 1 is open.
  const send = (bytes: Uint8Array): void => {
    if (socket.readyState === 1 && socket.bufferedAmount <= Bytes.Waiting) socket.send(bytes as Uint8Array<ArrayBuffer>);
  };

  socket.binaryType = "arraybuffer";
  socket.addEventListener("message", ({ data }) => {
    if (typeof data === "string") return;
    const bytes = new Uint8Array(data as ArrayBuffer);
    if (answer) answer(bytes[0]);
    else mailbox.put(bytes);
    answer = undefined;
  });
  return {
    transport: "websocket",
    ready: new Promise<void>((resolve, reject) => {
      const ended = (): void => {
        reject(new Error(`no WebSocket could be opened to ${url}`));
        answer?.();
        mailbox.end();
      };
      socket.addEventListener("open", resolve);
      socket.addEventListener("close", ended);
      socket.addEventListener("error", ended);
    }),
    hello(ticket: Uint8Array): Promise<number | undefined> {
      send(ticket);
      return verdict;
    },
    listen: mailbox.listen,
    send,
    close: (left) => socket.close(left ? Closing.Left : Closing.Normal),
  };
}
