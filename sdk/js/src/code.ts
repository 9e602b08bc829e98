/** The reasons that the client gives or acts on, by their numbers on the wire. */
export enum Code {
  Left = 1,
  TimedOut = 3,
  Full = 6,
  Refused = 7,
  Incompatible = 8,
  Overwhelmed = 9,
  ProtocolError = 11,
  Moved = 12,
}
