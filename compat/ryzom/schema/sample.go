package schema

import (
	_ "embed"
	"sync"
)

var (
	//go:embed sample/msg.xml
	sampleMessagesXML []byte
	//go:embed sample/database.xml
	sampleDatabaseXML []byte

	sampleMessages = sync.OnceValue(func() *Messages { return must(ParseMessages("the sample msg.xml", sampleMessagesXML)) })
	sampleDatabase = sync.OnceValue(func() *Database { return must(ParseDatabase("the sample database.xml", sampleDatabaseXML)) })
)

// SampleMessages returns sample/msg.xml, a small schema for tests and examples. It is no real game's.
func SampleMessages() *Messages { return sampleMessages() }

// SampleDatabase returns sample/database.xml, which goes with [SampleMessages].
func SampleDatabase() *Database { return sampleDatabase() }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
