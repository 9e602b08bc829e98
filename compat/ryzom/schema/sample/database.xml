<?xml version="1.0" encoding="UTF-8"?>
<!-- A small database for tests and examples, with each kind of branch and leaf. -->
<database>
  <branch name="WORLD" bank="PLR">
    <leaf name="PLAYERS" type="I16" />
    <leaf name="SECONDS" type="PACKED" />
  </branch>
  <!-- An atom: what changed in it travels as one change. -->
  <branch name="HERO" bank="PLR" atom="1">
    <leaf name="NAME" type="TEXT" />
    <leaf name="HEALTH" type="I7" />
    <leaf name="KARMA" type="S8" />
    <leaf name="COINS" type="PACKED" nullable="1" />
  </branch>
  <!-- BAG:0:ITEM to BAG:15:QUANTITY -->
  <branch name="BAG" bank="PLR">
    <branch name="" count="16">
      <leaf name="ITEM" type="I32" nullable="1" />
      <leaf name="QUANTITY" type="I10" />
    </branch>
  </branch>
  <branch name="SCREEN" bank="PLR" clientonly="1">
    <leaf name="ZOOM" type="I4" />
  </branch>

  <branch name="CLUB" bank="GUILD">
    <leaf name="FUNDS" type="I64" />
    <leaf name="MEMBER" count="8" type="TEXT" nullable="1" />
  </branch>

  <branch name="TOWER" bank="OUTPOST">
    <leaf name="OWNER" type="TEXT" />
    <leaf name="GUARDS" type="I5" />
  </branch>
</database>
