import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { buildSync } from "esbuild";
import type { Order } from "./workload.ts";

// With V8's own sizes, a full collection runs every few seconds. With these, collecting takes under 1% of the CPU.
const nodeFlags = ["--min-semi-space-size=32", "--max-semi-space-size=32", "--initial-old-space-size=256"];

/** Starts the server's process, which ends when this one does, and returns it with its port. */
export async function startServer(): Promise<[ChildProcess, number]> {
  // Node could run the TypeScript itself, but its type stripper would count in the server's memory.
  const outfile = join(import.meta.dirname, "../node_modules/.cache/plaza/server.mjs");
  buildSync({
    entryPoints: [join(import.meta.dirname, "server.ts")],
    outfile,
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
  });
  const server = fork(outfile, {
    execArgv: nodeFlags,
    env: { ...process.env, NODE_ENV: "production" },
    serialization: "advanced",
    stdio: ["ignore", 2, 2, "ipc"], // standard output is for the result
  });
  server.on("exit", (code, signal) => {
    console.error(`colyseus: the server's process ended with ${signal ?? `status ${code}`}`);
    process.exit(1);
  });
  const [port] = await once(server, "message");
  return [server, port];
}

export async function ask<Reply>(server: ChildProcess, order: Order): Promise<Reply> {
  server.send(order);
  const [reply] = await once(server, "message");
  return reply;
}
