// Offers either client to the tests, which drive it through `client`.
import { connect } from "tickwire";
import { connect as connectGo } from "tickwire/wasm";

function step(t, entity, input) {
  const pawn = t.edit(entity, "Pawn");
  pawn.Pos.X += Math.min(Math.max(input.X - pawn.Pos.X, -1), 1);
}

async function start(language, options) {
  const client = await (language === "go" ? connectGo({ ...options, wasm: "game.wasm" }) : connect({ ...options, step }));
  await new Promise((done) => setTimeout(done, options.dawdle));
  const heard = [];
  window.appeared = 0;
  client.on("appear", () => window.appeared++);
  client.on("status", (status) => heard.push(status));
  client.on("disappear", (entity, why) => entity.state.Pawn && heard.push(`${entity.state.Pawn.Name} ${why}`));
  client.on("refusal", (refusal) => heard.push(refusal.message));
  client.onEvent("Cheer", ({ Text }, target) => heard.push(`${target.state.Pawn.Name}: ${Text}`));
  client.onEvent("Jump", ({ From }) => heard.push(`jump from ${From}`));
  client.onCommand(0, (data, from) => heard.push(`${from || "server"} sent ${data}`));
  client.onChange("Mood", (_, before, after) => heard.push(`mood ${before?.Text} to ${after?.Text}`));
  Object.assign(window, { client, heard, input: {} });
  const frame = () => {
    if (client.status === "closed") return;
    client.setInput(window.input);
    if (client.poll()) requestAnimationFrame(frame);
  };
  frame();
}

const pawns = () =>
  Array.from(window.client.all("Pawn"), ({ state, view }) => `${state.Pawn.Name} at ${state.Pawn.Pos.X} ${view.Pawn.Pos.X}`)
    .sort()
    .join(", ");

/** JSON with sorted keys, for values that it has no form for too. */
const show = (value) =>
  JSON.stringify(value, (_, v) => {
    if (typeof v === "bigint") return `${v}n`;
    if (typeof v === "number") return Math.round(v * 100) / 100;
    if (v instanceof Uint8Array) return `bytes ${v}`;
    if (v instanceof Map) return [...v].sort();
    return v?.constructor === Object ? Object.fromEntries(Object.entries(v).sort()) : v;
  });

/** What a call throws or rejects with. */
const failure = async (call) => {
  try {
    return `no failure but ${await call()}`;
  } catch (error) {
    return `${error.name}: ${error.message}`;
  }
};

Object.assign(window, { start, pawns, show, failure });
