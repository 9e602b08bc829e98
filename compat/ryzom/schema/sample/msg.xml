<?xml version="1.0" encoding="UTF-8"?>
<!-- A small set of messages for tests and examples. An element's place is its number on the wire. -->
<messages>
  <branch name="CONNECTION">
    <leaf name="READY" format="s" description="Client: I have loaded, and speak this language" />
    <leaf name="WELCOME" format="s32 s32 s32 f" description="Server: you start at x, y, z with this heading" />
  </branch>
  <leaf name="POSITION" format="u32 s32 s32 s32 f" description="Client: tick, then x, y, z in millimetres and a heading in radians" />
  <branch name="CHAT">
    <leaf name="SAY" format="uc" description="Client: a line of chat" />
    <leaf name="HEARD" format="u8 uc" description="Server: the speaker's slot, and the line" />
  </branch>
  <branch name="STRING">
    <leaf name="ASK" format="u32" description="Client: which text has this id?" />
    <leaf name="SET" format="u32 s" description="Server: an id and its text" />
  </branch>
  <branch name="DEBUG">
    <leaf name="PING" format="u32" description="Asks for a PONG with the same number" />
    <leaf name="PONG" format="u32" />
    <leaf name="RAW" description="Has no format: its body is written by hand" />
  </branch>

  <!-- The protocol fixes the names of the five messages that carry the database. -->
  <branch name="DB_INIT">
    <leaf name="PLR" />
    <leaf name="SPARE" description="Unused: a header cannot name an only child" />
  </branch>
  <leaf name="DB_UPD_PLR" />
  <branch name="DB_GROUP">
    <leaf name="INIT_BANK" />
    <leaf name="UPDATE_BANK" />
    <leaf name="RESET_BANK" />
  </branch>
</messages>
