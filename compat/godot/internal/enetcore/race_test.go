//go:build race

package enetcore

const raceDetector = true
