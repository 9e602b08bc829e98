// Package clustertest kills and freezes real processes, and checks that rooms and saves outlive them.
// It has only tests. Their binary runs itself as each server, so nothing else is compiled.
package clustertest
