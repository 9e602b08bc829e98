// Package sdkcheck tests the TypeScript client in sdk/js. It bundles the tests in
// sdk/js/test with esbuild and runs them with Node, some against a real server.
//
// That client is written from docs/wire.md and docs/wire-web.md, so these tests
// check the documents too.
package sdkcheck
