// Package sdkhook has the source of the TypeScript client, whose layout is no promise to games.
package sdkhook

import "embed"

// Source has the directory src. Importing package sdk/js sets it, as only that can embed the files.
var Source embed.FS
