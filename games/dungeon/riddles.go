//go:build !js

package dungeon

// riddles are left out of a browser's build, where anyone could read the answers.
var riddles = []riddle{
	{"I follow you by torchlight, and leave you in the dark. What am I?", "shadow"},
	{"Shout in these halls and I answer, in your own words. What am I?", "echo"},
	{"I weep wax, and the longer I work the shorter I grow. What am I?", "candle"},
	{"I have eight legs, and hang my nets in every corner here. What am I?", "spider"},
}
