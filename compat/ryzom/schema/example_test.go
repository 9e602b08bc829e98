package schema_test

import (
	"fmt"
	"log"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/compat/ryzom/schema"
)

func ExampleMessages() {
	messages, err := schema.LoadMessages("sample/msg.xml")
	if err != nil {
		log.Fatal(err)
	}
	data, err := messages.Encode("POSITION", 100, 17_000, -25_000, 0, 1.5)
	if err != nil {
		log.Fatal(err)
	}

	m, err := messages.Decode(data)
	if err != nil {
		log.Fatal(err)
	}
	fields, err := m.Fields()
	fmt.Println(m.Name, fields, err)
	// Output: POSITION [100 17000 -25000 0 1.5] <nil>
}

// Most of what a game's server sends has no format, and is coded by hand.
func ExampleMessages_WriteHeader() {
	messages := schema.SampleMessages()
	var w bitstream.Writer
	if err := messages.WriteHeader(&w, "DEBUG:RAW"); err != nil {
		log.Fatal(err)
	}
	w.Bits(5, 3)
	w.UCStr("Zoraï")

	m, err := messages.Decode(w.Bytes())
	if err != nil {
		log.Fatal(err)
	}
	body := m.Body()
	fmt.Println(m.Name, body.Bits(3), body.UCStr(), body.Err())
	// Output: DEBUG:RAW 5 Zoraï <nil>
}

func ExampleValues() {
	messages, database := schema.SampleMessages(), schema.SampleDatabase()

	server := database.NewValues()
	if err := server.Set("BAG:3:QUANTITY", 12); err != nil {
		log.Fatal(err)
	}
	data, err := server.Update(messages, schema.Player, 100)
	if err != nil {
		log.Fatal(err)
	}

	client := database.NewValues()
	m, err := messages.Decode(data)
	if err != nil {
		log.Fatal(err)
	}
	changes, err := client.Apply(m)
	fmt.Printf("%s %+v %v\n", m.Name, changes, err)
	// Output: DB_UPD_PLR [{Path:BAG:3:QUANTITY Old:0 New:12}] <nil>
}

func ExampleParseDatabase() {
	_, err := schema.ParseDatabase("database.xml", []byte(`<database>
		<branch name="HERO" bank="PLR">
			<leaf name="HEALTH" type="I80" />
		</branch>
	</database>`))
	fmt.Println(err)
	// Output: database.xml:3: the leaf "HEALTH" needs a type of In, Un or Sn (n from 1 to 64), TEXT or PACKED, not "I80"
}
