/** A panel for package lobby: who is there, and the buttons to get ready and to launch. */
import type { Client, Entity, EntityId, GameTypes } from "tickwire";
import { find, make, setText } from "./dom";
import { toast } from "./notices";

type Empty = Record<string, never>;

/** What package lobby adds to a game's types. */
interface WithLobby extends GameTypes {
  components: {
    lobbyState: { Phase: number; Ready: number; Needed: number };
    lobbyMember: { Player: string; Name: string; Order: number; Host: boolean; Ready: boolean; Away: boolean };
  };
  requests: {
    lobbyReady: { request: { Ready: boolean }; reply: Empty };
    lobbyLaunch: { request: Empty; reply: Empty };
    lobbyKick: { request: Empty; reply: Empty };
  };
}

type PartyClient = Client<WithLobby>;
type Member = Entity<WithLobby, "lobbyMember">;

const gathering = 1;
const launched = 2;

export class Party {
  private readonly tally = make("span", { className: "label" });
  private readonly list = make("ul");
  private readonly hint = make("p", { role: "status" });
  private readonly ready = make("button", { type: "button", id: "ready" });
  private readonly launch = make("button", { type: "button", id: "launch", className: "primary" }, "Set out");
  private readonly panel = make(
    "section",
    { id: "party", className: "panel", ariaLabel: "Your party", hidden: true },
    make("header", {}, make("h2", {}, "The party"), this.tally),
    this.list,
    this.hint,
    make("footer", {}, this.ready, this.launch),
  );
  /** What the list was last drawn from. */
  private drawn = "";
  private phase = 0;

  constructor(private readonly client: PartyClient) {
    find("#side", HTMLElement).append(this.panel);
    client.on("status", () => {
      this.panel.hidden = true; // until the next update, which a closed client never gets
    });
    this.launch.onclick = () => client.request("lobbyLaunch", {}).catch(toast);
  }

  /** Call it after each poll. */
  update(): void {
    const { client } = this;
    const state = client.globals.state.lobbyState;
    if (this.phase === gathering && state?.Phase === launched) toast("The party sets out. No one else can join.");
    this.phase = state?.Phase ?? 0;
    this.panel.hidden = this.phase !== gathering;
    if (!state || this.panel.hidden) return;

    const members = [...client.all("lobbyMember")].sort((a, b) => a.state.lobbyMember.Order - b.state.lobbyMember.Order);
    const self = members.find(({ state }) => state.lobbyMember.Player === client.player)?.state.lobbyMember;
    const drawn = JSON.stringify(members.map(({ id, state }) => [id, state.lobbyMember]));
    if (drawn !== this.drawn) this.list.replaceChildren(...members.map((member) => this.row(member, self?.Host ?? false)));
    this.drawn = drawn;

    const enough = state.Ready >= state.Needed;
    setText(this.tally, `${state.Ready} of ${state.Needed} ready`);
    if (enough) setText(this.hint, self?.Host ? "Everyone is ready. Set out when you like." : "Waiting for the host to set out.");
    else setText(this.hint, "Share the link, and look round while you wait. The gate stays shut until you all set out.");
    setText(this.ready, self?.Ready ? "Not ready" : "I am ready");
    this.ready.hidden = !self;
    this.ready.classList.toggle("primary", !self?.Ready);
    this.ready.onclick = () => client.request("lobbyReady", { Ready: !self?.Ready }).catch(toast);
    Object.assign(this.launch, { hidden: !self?.Host, disabled: !enough });
  }

  private row({ id, state: { lobbyMember: member } }: Member, mayKick: boolean): HTMLElement {
    const own = member.Player === this.client.player;
    const status = member.Away ? "away" : member.Ready ? "ready" : "waiting";
    const notes = [own && "you", member.Host && "host"].filter(Boolean).join(", ");
    const row = make("li", { className: status }, make("b", {}, member.Name), make("i", {}, notes), make("span", {}, status));
    if (mayKick && !own) row.append(this.kickButton(id, member.Name));
    return row;
  }

  private kickButton(member: EntityId, name: string): HTMLElement {
    const onclick = (): unknown => this.client.request("lobbyKick", {}, member).catch(toast);
    return make("button", { type: "button", title: `Remove ${name}`, ariaLabel: `Remove ${name}`, onclick }, "×");
  }
}
