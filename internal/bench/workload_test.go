package bench

import "testing"

func TestScalingThePlazaTenfoldGivesPlaza10(t *testing.T) {
	all := Workloads()
	got, want := all[0].WithClients(1000).Config, all[1].Config
	if difference := got.Side - want.Side; difference*difference < 0.0001 {
		got.Side = want.Side
	}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if rooms := all[len(all)-1].WithClients(250); rooms.Rooms != 25 || rooms.clients() != 250 {
		t.Errorf("%d rooms with %d clients", rooms.Rooms, rooms.clients())
	}
}
