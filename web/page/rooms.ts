import { listRooms as list } from "tickwire/rooms";
import { withServer } from "./settings";

export * from "tickwire/rooms";

export const listRooms: typeof list = (options = {}) => list(withServer(options));
