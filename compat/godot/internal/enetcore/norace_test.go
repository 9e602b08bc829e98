//go:build !race

package enetcore

const raceDetector = false
