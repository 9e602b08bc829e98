/** The JSON routes of a server. */

import { Disconnect, type Fields } from "../api.js";
import { Code } from "../code.js";
import { join, toText } from "../wire/bits.js";

enum Most {
  Bytes = 64 << 10,
}

export function withSlash(url: unknown): string {
  return `${url}`.replace(/\/?$/, "/");
}

/** Gives a server's whole address, ending in a slash. */
export function baseOf(url = "/"): string {
  const page = globalThis.location?.href;
  if (!/^https?:/.test(url) && !(page && /^[./]/.test(url))) {
    throw new TypeError(`the server's url must be like http://127.0.0.1:7777 or, in a page, a path; not ${url}`);
  }
  return new URL(withSlash(url), page).href;
}

/** Fetches a JSON object of at most so many bytes, and the status. An answer that is none gives an empty one. */
export async function fetchJson(url: URL, init: RequestInit, most: number = Most.Bytes): Promise<[Fields, number]> {
  const response = await fetch(url, init).catch((error: Error) => {
    init.signal?.throwIfAborted();
    throw new Error(`${url.origin} cannot be reached, or does not allow this page's origin`, { cause: error });
  });
  const reader = response.body?.getReader();
  const pieces: Uint8Array[] = [];
  let size = 0;
  for (let next = await reader?.read(); next?.value; next = await reader?.read()) {
    size += next.value.length;
    if (size > most) {
      await reader?.cancel();
      break;
    }
    pieces.push(next.value);
  }
  try {
    return [Object(JSON.parse(toText(join(pieces)))), response.status];
  } catch {
    return [{}, response.status];
  }
}

export function refusal({ reason, error }: Fields): Disconnect {
  return new Disconnect(Number(reason) || Code.Refused, `${error}`.slice(0, 512));
}
