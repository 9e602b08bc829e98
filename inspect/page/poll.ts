/**
 * Runs a step again and again until a signal, never twice at once, and only while the tab is visible.
 * Returns a function that has it run soon. A step that fails is tried again after a second.
 */
export function poll(signal: AbortSignal, period: number, step: () => Promise<unknown>): () => void {
  let wanted = false;
  let wake = (): void => {};
  const soon = (): void => {
    wanted = true;
    wake();
  };
  const loop = async (): Promise<void> => {
    while (!signal.aborted) {
      const began = performance.now();
      let rest = period;
      wanted = false;
      try {
        if (!document.hidden) await step();
        // A large world or a busy server is asked less often.
        rest = Math.max(period, Math.min(performance.now() - began, 1000));
      } catch {
        rest = 1000; // the header says what is wrong
      }
      if (wanted) continue;
      await new Promise<void>((resolve) => {
        wake = resolve;
        setTimeout(resolve, rest);
      });
    }
  };
  document.addEventListener("visibilitychange", soon, { signal });
  queueMicrotask(loop);
  return soon;
}

/** Returns a function that sends values one at a time, and skips those that a later one has overtaken. */
export function latest<T>(send: (value: T) => Promise<void>): (value: T) => Promise<void> {
  let next: { value: T } | undefined;
  let running: Promise<void> | undefined;
  const drain = async (): Promise<void> => {
    while (next) {
      const { value } = next;
      next = undefined;
      await send(value);
    }
  };
  return (value) => {
    next = { value };
    running ??= drain().finally(() => {
      running = undefined;
    });
    return running;
  };
}
