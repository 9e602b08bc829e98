// Package games holds the sample games, and the tests of what they all must do.
package games
