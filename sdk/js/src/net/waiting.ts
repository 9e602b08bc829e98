/** Waiting that can be cut short. */

import { Disconnect } from "../api.js";
import { Code } from "../code.js";

export function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Settles as `promise` does, or rejects on an abort. */
export function abortable<T>(promise: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}

/** Runs something with a signal that aborts when the outer one does, when some milliseconds have passed, or when it is done. */
export function within<T>(time: number, outer: AbortSignal | undefined, run: (signal: AbortSignal) => Promise<T>): Promise<T> {
  outer?.throwIfAborted();
  const inner = new AbortController();
  const timer = setTimeout(() => inner.abort(new Disconnect(Code.TimedOut, "the server did not answer")), time);
  return abortable(abortable(run(inner.signal), inner.signal), outer).finally(() => {
    clearTimeout(timer);
    inner.abort();
  });
}
