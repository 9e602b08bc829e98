/** The two small JSON routes of a server. */

import { Disconnect, type Fields } from "../api.js";
import { join, toText } from "../wire/bits.js";

const mostBytes = 64 << 10;
const refused = 7;

/** Fetches a JSON object. An answer that is none gives an empty one. */
export async function fetchJson(url: URL, init: RequestInit): Promise<{ status: number; body: Fields }> {
  const response = await fetch(url, init).catch((error: Error) => {
    init.signal?.throwIfAborted();
    throw new Error(`${url.origin} cannot be reached, or does not allow this page's origin`, { cause: error });
  });
  const reader = response.body?.getReader();
  const pieces: Uint8Array[] = [];
  let size = 0;
  for (let next = await reader?.read(); next?.value; next = await reader?.read()) {
    size += next.value.length;
    if (size > mostBytes) {
      await reader?.cancel();
      break;
    }
    pieces.push(next.value);
  }
  try {
    return { status: response.status, body: Object(JSON.parse(toText(join(pieces)))) };
  } catch {
    return { status: response.status, body: {} };
  }
}

export async function fetchTicket(url: URL, token: string | undefined, signal: AbortSignal): Promise<string> {
  const headers: Record<string, string> = token ? { Authorization: `Bearer ${token}` } : {};
  const { status, body } = await fetchJson(url, { method: "POST", headers, signal });
  if (status < 400 && typeof body.ticket === "string") return body.ticket;
  if (typeof body.error === "string") throw new Disconnect(Number(body.reason) || refused, body.error.slice(0, 512));
  throw new Error(`${url.origin}${url.pathname} answered with status ${status} and no ticket; is it a tickwire server?`);
}
