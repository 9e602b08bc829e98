/** The transport in which one loss delays nothing else. */

import { Packet } from "../wire/link.js";
import { fetchJson } from "./http.js";
import { Bytes, type Candidate, Mailbox } from "./socket.js";

enum Closing {
  Normal,
  Left,
}

enum Most {
  /** How many datagrams the browser keeps each way while the page is busy. By default it passes on one in a frame. */
  Queued = 256,
}

const ignore = (): void => {};

/** Starts a session, if the server offers one. */
export async function startWebTransport(base: string, signal: AbortSignal): Promise<Candidate> {
  const [body] = await fetchJson(new URL("transports", base), { signal, cache: "no-store" });
  const { url, hashes } = (body.webtransport ?? {}) as { url?: string; hashes?: string[] };
  if (!url) throw new Error("the server does not offer WebTransport");
  signal.throwIfAborted();
  const session = new WebTransport(url, {
    serverCertificateHashes: hashes?.map((hex) => ({
      algorithm: "sha-256",
      value: Uint8Array.from(hex.match(/../g)!, (byte) => Number(`0x${byte}`)),
    })),
  });
  // Newer browsers have createWritable in place of writable.
  const datagrams: WebTransportDatagramDuplexStream & { createWritable?(): WritableStream } = session.datagrams;
  const mailbox = new Mailbox();
  let writer: WritableStreamDefaultWriter;
  let waiting = 0;
  session.closed.catch(ignore).then(() => mailbox.end());
  return {
    transport: "webtransport",
    ready: session.ready
      .then(() => {
        if (datagrams.maxDatagramSize < Packet.Size) throw new Error("its datagrams are too small");
        Object.assign(datagrams, {
          incomingHighWaterMark: Most.Queued,
          outgoingHighWaterMark: Most.Queued,
          incomingMaxBufferedDatagrams: Most.Queued,
          outgoingMaxBufferedDatagrams: Most.Queued,
        });
        writer = (datagrams.createWritable?.() ?? datagrams.writable).getWriter();
        void pump(datagrams.readable.getReader(), mailbox)
          .catch(ignore)
          .then(() => mailbox.end());
      })
      .catch((error) => {
        throw new Error(`no WebTransport could be opened to ${url}: ${error}`);
      }),
    async hello(ticket: Uint8Array): Promise<number | undefined> {
      const stream = await session.createBidirectionalStream();
      const request = stream.writable.getWriter();
      request.write(ticket).catch(ignore);
      request.close().catch(ignore);
      return (await stream.readable.getReader().read()).value?.[0];
    },
    listen: mailbox.listen,
    send(packet: Uint8Array): void {
      if (waiting > Bytes.Waiting) return;
      waiting += packet.length;
      writer.write(packet).then(() => {
        waiting -= packet.length;
      }, ignore);
    },
    close: (left) => session.close({ closeCode: left ? Closing.Left : Closing.Normal }),
  };
}

async function pump(reader: ReadableStreamDefaultReader<Uint8Array>, mailbox: Mailbox): Promise<void> {
  for (let next = await reader.read(); next.value; next = await reader.read()) mailbox.put(next.value);
}
