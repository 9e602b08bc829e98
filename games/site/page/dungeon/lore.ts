/** What each thing is called, and the rule of authority that it shows. */

export interface Lore {
  name: string;
  /** What E does. */
  verb?: string;
  rule: string;
  text: string;
}

const things = {
  blade: {
    name: "Blade",
    rule: "Lag compensation",
    text: "The server tests you against the blade as it was on your screen. Add 200 ms: a dodge is still a dodge.",
  },
  wipeout: {
    name: "Wipe-out",
    rule: "Parents and children",
    text: "The rod and the surfboard are child entities. Each appears once, with its hub, and only the hub's angle is sent.",
  },
  launcher: {
    name: "Launcher",
    verb: "Adjust",
    rule: "Proposals",
    text: "Anyone near may propose a change. Only the fields that you touch are sent, so two players' edits both win.",
  },
  door: {
    name: "Door",
    verb: "Say the password",
    rule: "Server-only state",
    text: "The password is a local component, so no packet can hold it. The server checks each guess, and limits their rate.",
  },
  altar: {
    name: "Altar",
    verb: "Pray",
    rule: "State and events",
    text: "Its text is state, so latecomers see it. The burst is an event, for those in scope. The sparks never touch the network.",
  },
  plate: {
    name: "Plate",
    rule: "Server systems",
    text: "Only the server weighs it. A door names the tick on which it will open, so you predict your way through.",
  },
  lever: {
    name: "Lever",
    verb: "Pull",
    rule: "Requests under a rule",
    text: "You need not own a lever to pull it. The server checks that you are alive and in reach, or tells you why not.",
  },
  chest: {
    name: "Chest",
    verb: "Open",
    rule: "One winner",
    text: "Each take is a request for one item. If two of you race, one gets it and one is refused. No one else is sent your pack.",
  },
} satisfies Record<string, Lore>;

export type Placeable = keyof typeof things;
export const placeables = Object.keys(things) as Placeable[];

export const lore: Record<Placeable, Lore> & Partial<Record<string, Lore>> = {
  ...things,
  sack: { ...things.chest, name: "Sack", verb: "Search" },
  treasure: {
    name: "Treasure",
    verb: "Take the crown",
    rule: "World-wide values",
    text: "The quest is one value for the whole world, so everyone hears who found the crown, however far off they are.",
  },
};
