package dungeon

// A browser only joins games, so needs no riddles.
var riddles []riddle
