package store_test

import (
	"context"
	"fmt"

	"github.com/tickwire/tickwire/host/store"
)

func ExampleStore() {
	ctx, s := context.Background(), store.Memory()
	first, _ := s.Put(ctx, "scores/ada", []byte("10"), 0)
	_, _ = s.Put(ctx, "scores/ada", []byte("11"), first)

	_, err := s.Put(ctx, "scores/ada", []byte("12"), first) // too late
	value, _, _ := s.Get(ctx, "scores/ada")
	fmt.Printf("%s, %v\n", value, err)
	// Output: 11, changed by another writer
}
