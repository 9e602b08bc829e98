import { ask, hasToken, Refusal, setToken } from "./api";
import { h, messageOf } from "./dom";

/** Moves a login link's token out of the address bar and the history. */
export function takeToken(): boolean {
  const token = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("token");
  if (token === null) return false;
  history.replaceState(null, "", location.pathname + location.search);
  setToken(token);
  return true;
}

/** Returns once the server has accepted a token. */
export async function logIn(): Promise<void> {
  const input = h("input", { type: "password", id: "token", autocomplete: "off", required: true });
  const problem = h("p", { className: "problem", role: "alert" });
  const form = h(
    "form",
    "login",
    h("h1", "brand", "tickwire ", h("em", "", "inspector")),
    h("p", "muted", "Open the link that the server printed, or paste its admin token."),
    h("label", { className: "label", htmlFor: "token" }, "Admin token"),
    input,
    h("button", "primary", "Log in"),
    problem,
  );
  for (;;) {
    try {
      if (hasToken()) return void (await ask("GET", "rooms"));
    } catch (error) {
      const wrong = error instanceof Refusal && error.status === 401;
      problem.textContent = wrong
        ? "That is not this server's token. It may have a new one since it restarted."
        : messageOf(error);
    }
    document.body.replaceChildren(form);
    input.select();
    await new Promise<void>((resolve) => {
      form.onsubmit = (event) => {
        event.preventDefault();
        setToken(input.value.trim());
        resolve();
      };
    });
  }
}
