package variant_test

import (
	"fmt"
	"log"

	"github.com/tickwire/tickwire/compat/godot/variant"
	"github.com/tickwire/tickwire/geom"
)

func Example() {
	type Pickup struct {
		ItemName string
		At       geom.Vec2
	}
	// In Godot, bytes_to_var gives {"item_name": "key", "at": Vector2(3, 4)}.
	data, err := variant.Marshal(Pickup{"key", geom.V2(3, 4)})
	if err != nil {
		log.Panic(err)
	}
	var pickup Pickup
	if err := variant.Unmarshal(data, &pickup); err != nil {
		log.Panic(err)
	}
	fmt.Println(pickup.ItemName, pickup.At.X)
	fmt.Println(variant.Unmarshal(data[:30], &pickup))
	// Output:
	// key 3
	// bad Variant at byte 28: 4 bytes are needed, and 2 bytes are left
}
