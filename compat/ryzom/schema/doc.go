// Package schema loads the two files that a Ryzom or Khanat game shares between its client and
// its server, and codes what they describe.
//
// [Messages] is msg.xml: it encodes and decodes messages by name. [Database] is database.xml: it
// makes [Values], a tree of integers that a server sets and a client keeps in step with.
// [CheckDigests] tells whether a server has the same files.
//
// Nothing here touches the network. A message is the byte slice that package ryzom sends and delivers.
package schema
