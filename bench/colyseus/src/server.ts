// The server's process. It sends its port to its parent, and then answers orders until the parent goes.

import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { matchMaker, Server } from "@colyseus/core";
import { Encoder } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { Plaza } from "./room.ts";
import type { Order, Usage } from "./workload.ts";

process.on("disconnect", () => process.exit());

// All the views of a tick share one buffer, and one that overflows is encoded again.
Encoder.BUFFER_SIZE = 512 * 1024;

const sockets: Socket[] = [];
const http = createServer().on("upgrade", (request) => sockets.push(request.socket));
const transport = new WebSocketTransport({ server: http, perMessageDeflate: false, pingInterval: 0 });
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define("plaza", Plaza);
await server.listen(0, "127.0.0.1");
const room = matchMaker.getLocalRoomById((await matchMaker.createRoom("plaza", {})).roomId) as Plaza;

process.on("message", async (order: Order) => process.send?.("measure" in order ? await measure(order.measure) : room.freeze()));
process.send?.((http.address() as AddressInfo).port);

/** Measures from the end of one tick to the end of another. */
function measure(length: number): Promise<Usage> {
  return new Promise((resolve) => {
    room.afterTick = () => {
      const [start, before] = [performance.now(), totals()];
      const took: number[] = [];
      room.afterTick = (due) => {
        const now = performance.now();
        took.push(now - due);
        if (now - start < length) return;
        room.afterTick = undefined;
        const after = totals();
        resolve({
          elapsed: now - start,
          cpu: after.cpu - before.cpu,
          inputs: after.inputs - before.inputs,
          bytesOut: after.bytesOut - before.bytesOut,
          ticks: took.length,
          tickP99: took.sort((a, b) => a - b)[Math.ceil(0.99 * took.length) - 1] ?? 0,
          peakRSS: peakRSS(),
        });
      };
    };
  });
}

function totals(): Pick<Usage, "cpu" | "inputs" | "bytesOut"> {
  const { user, system } = process.cpuUsage();
  return {
    cpu: (user + system) / 1000,
    inputs: room.steers,
    bytesOut: sockets.reduce((sum, socket) => sum + socket.bytesWritten, 0),
  };
}

function peakRSS(): number {
  // Linux's rusage would include the peak of the process that started this one.
  const own = process.platform === "linux" && /VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"));
  return 1024 * (own ? Number(own[1]) : process.resourceUsage().maxRSS);
}
