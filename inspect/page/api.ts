import { h } from "./dom";

const tokenKey = "tickwire-inspector-token";

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function setToken(token: string): void {
  sessionStorage.setItem(tokenKey, token);
}

export function hasToken(): boolean {
  return Boolean(sessionStorage.getItem(tokenKey));
}

export type Query = Record<string, string | number>;

/** Writes a route, with whatever is put into it escaped. */
export function route(parts: TemplateStringsArray, ...values: string[]): string {
  return String.raw(parts, ...values.map(encodeURIComponent));
}

export function withQuery(path: string, query: Query): string {
  return `${path}?${new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)]))}`;
}

async function request(method: string, path: string, body?: unknown): Promise<Response> {
  const response = await fetch(`api/${path}`, {
    method,
    headers: { Authorization: `Bearer ${sessionStorage.getItem(tokenKey) ?? ""}` },
    body: body instanceof Blob ? body : JSON.stringify(body),
  }).catch(() => {
    throw new Refusal(0, "the server does not answer");
  });
  if (response.ok) return response;
  const answer: { error?: string } = await response.json().catch(() => ({}));
  throw new Refusal(response.status, answer.error ?? `the server answers ${response.status}`);
}

export async function ask<T>(method: string, path: string, body?: unknown): Promise<T> {
  return (await request(method, path, body)).json();
}

/** A plain link would not carry the token. */
export async function download(path: string, name: string): Promise<void> {
  const href = URL.createObjectURL(await (await request("GET", path)).blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
