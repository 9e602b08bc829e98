package edit_test

import (
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/edit"
)

func TestOf(t *testing.T) {
	w, err := edit.Scratch(tickwire.NewGame("x", tickwire.Config{}))
	if err != nil || edit.Of(w) == nil {
		t.Fatal(err)
	}
}
