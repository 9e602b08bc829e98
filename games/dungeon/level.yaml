# The dungeon's furniture, room by room along the way to the treasure. The walls are in floor.go.
#
# Pos is in tiles, whose middles end in .5, and Y runs south. Turn is 0 for east, 1 south, 2 west and 3 north.
# A launcher's Aim is in steps of 15° from east. The game adds the traps' parts, the items and the riddle.
version: 1
game: dungeon
entities:
  # The sanctuary. Lost items come back to the first chest.
  - name: sanctuaryAltar
    kind: altar
    Fixture: {Pos: [4.5, 26.5], Turn: 1}
    Sign: {Text: Here the fallen rise}
  - name: sanctuaryChest
    kind: chest
    Fixture: {Pos: [7.5, 24.5], Turn: 1}

  # The workshop.
  - name: workshopWipeout
    kind: wipeout
    Fixture: {Pos: [16.5, 29.5]}
  - name: workshopPlate
    kind: plate
    Fixture: {Pos: [12.5, 30.5]}
    Switch: {Targets: [workshopWipeout]}
  - name: workshopLauncher
    kind: launcher
    Fixture: {Pos: [23.5, 31.5], Turn: 3}
    Launcher: {Aim: 18, Period: 20, Damage: 1}
  - name: workshopGate
    kind: gate
    Fixture: {Pos: [27.5, 23.5], Turn: 3}
  - name: workshopLever
    kind: lever
    Fixture: {Pos: [30.5, 24.5]}
    Switch: {Targets: [workshopGate]}

  # The corridor of blades, each some ticks ahead of the last.
  - name: blade1
    kind: blade
    Fixture: {Pos: [27.5, 19.5]}
  - name: blade2
    kind: blade
    Fixture: {Pos: [27.5, 16.5]}
    drive: {Lead: 17}
  - name: blade3
    kind: blade
    Fixture: {Pos: [27.5, 13.5]}
    drive: {Lead: 34}

  # The forge.
  - name: forgeWipeout1
    kind: wipeout
    Fixture: {Pos: [27.5, 7.5]}
  - name: forgeWipeout2
    kind: wipeout
    Fixture: {Pos: [22.5, 4.5], Turn: 2}

  # The gallery. One hero holds the plate for the rest, or runs for it; the first across can stop the fire.
  - name: galleryAltar
    kind: altar
    Fixture: {Pos: [16.5, 2.5], Turn: 1}
    Sign: {Text: Halfway to the hoard}
  - name: battery1
    kind: launcher
    Fixture: {Pos: [6.5, 2.5], Turn: 1}
    Launcher: {Aim: 6, Period: 11}
  - name: battery2
    kind: launcher
    Fixture: {Pos: [9.5, 2.5], Turn: 1}
    Launcher: {Aim: 6, Period: 14}
  - name: battery3
    kind: launcher
    Fixture: {Pos: [12.5, 2.5], Turn: 1}
    Launcher: {Aim: 6, Period: 9}
  - name: galleryGate
    kind: gate
    Fixture: {Pos: [3.5, 9.5], Turn: 1}
  - name: galleryPlate
    kind: plate
    Fixture: {Pos: [15.5, 7.5]}
    Switch: {Targets: [galleryGate]}
  - name: galleryLever
    kind: lever
    Fixture: {Pos: [2.5, 2.5]}
    Switch: {Targets: [battery1, battery2, battery3]}

  # The antechamber and the vault.
  - name: lastBlade
    kind: blade
    Fixture: {Pos: [3.5, 13.5]}
  - name: antechamberChest
    kind: chest
    Fixture: {Pos: [9.5, 16.5], Turn: 1}
  - name: antechamberAltar
    kind: altar
    Fixture: {Pos: [19.5, 17.5], Turn: 1}
    Sign: {Text: One riddle remains}
  - name: vaultDoor
    kind: door
    Fixture: {Pos: [13.5, 15.5], Turn: 3}
    Door: {Width: 3}
  - name: treasure
    kind: treasure
    Fixture: {Pos: [13.5, 12.5], Turn: 1}
