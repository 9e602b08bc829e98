/** The transport in which one loss delays nothing else. */

import { packetSize } from "../wire/link.js";
import { fetchJson } from "./http.js";
import { type Candidate, Mailbox, mostWaiting } from "./socket.js";

const leftCode = 1;
/** How many datagrams the browser keeps each way while the page is busy. By default it passes on one in a frame. */
const queued = 256;

const ignore = (): void => {};

async function findOffer(base: URL, signal: AbortSignal): Promise<[string, WebTransportOptions]> {
  const { body } = await fetchJson(new URL("transports", base), { signal, cache: "no-store" });
  const { url, hashes } = (body.webtransport ?? {}) as { url?: string; hashes?: string[] };
  if (!url) throw new Error("the server does not offer WebTransport");
  const serverCertificateHashes = hashes?.map((hex) => ({
    algorithm: "sha-256",
    value: Uint8Array.from(hex.match(/../g)!, (byte) => Number.parseInt(byte, 16)),
  }));
  return [url, { serverCertificateHashes }];
}

/** Opens a session, if the server offers one. An abort before it is ready closes it. */
export async function openWebTransport(base: URL, signal: AbortSignal): Promise<Candidate> {
  const [url, options] = await findOffer(base, signal);
  signal.throwIfAborted();
  const session = new WebTransport(url, options);
  const mailbox = new Mailbox();
  const close = (left: boolean): void => session.close({ closeCode: left ? leftCode : 0 });
  const abort = (): void => close(false);
  session.closed.catch(ignore).then(() => mailbox.end());
  signal.addEventListener("abort", abort);
  try {
    await session.ready;
    if (session.datagrams.maxDatagramSize < packetSize) throw new Error("its datagrams are too small");
  } catch (error) {
    abort();
    throw new Error(`no WebTransport could be opened to ${url}: ${error}`);
  } finally {
    signal.removeEventListener("abort", abort);
  }

  // Newer browsers have createWritable in place of writable.
  const datagrams: WebTransportDatagramDuplexStream & { createWritable?(): WritableStream } = session.datagrams;
  Object.assign(datagrams, {
    incomingHighWaterMark: queued,
    outgoingHighWaterMark: queued,
    incomingMaxBufferedDatagrams: queued,
    outgoingMaxBufferedDatagrams: queued,
  });
  const writer = (datagrams.createWritable?.() ?? datagrams.writable).getWriter();
  void pump(datagrams.readable.getReader(), mailbox);
  let waiting = 0;
  return {
    transport: "webtransport",
    async hello(ticket: Uint8Array): Promise<number> {
      const stream = await session.createBidirectionalStream();
      const request = stream.writable.getWriter();
      request.write(ticket).catch(ignore);
      request.close().catch(ignore);
      const { value } = await stream.readable.getReader().read();
      if (!value?.length) throw new Error("the server did not answer");
      return value[0];
    },
    listen: (receive, closed) => mailbox.listen(receive, closed),
    send(packet: Uint8Array): void {
      if (waiting > mostWaiting) return;
      waiting += packet.length;
      writer.write(packet).then(() => {
        waiting -= packet.length;
      }, ignore);
    },
    close,
  };
}

async function pump(reader: ReadableStreamDefaultReader<Uint8Array>, mailbox: Mailbox): Promise<void> {
  for (;;) {
    const next = await reader.read().catch(ignore);
    if (!next?.value) return mailbox.end();
    mailbox.put(next.value);
  }
}
