/** A server with no accounts takes a token that the page makes up as a guest's lasting identity. Each tab has its own. */
const key = "tickwire-guest";

export function guestToken(): string {
  // Unlike randomUUID, this works on a page that is served over plain HTTP.
  const fresh = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  try {
    const token = sessionStorage.getItem(key) ?? fresh;
    sessionStorage.setItem(key, token);
    return token;
  } catch {
    return fresh; // storage is blocked, so each load is a new guest
  }
}

export function forgetGuest(): void {
  try {
    sessionStorage.removeItem(key);
  } catch {
    // nothing was kept
  }
}
