package site_test

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/tickwire/tickwire/games/site"
)

// The site is a handler for host.Options. It has pages only for the games that are named.
func Example() {
	pages, err := site.New(io.Discard, "plaza")
	if err != nil {
		log.Fatal(err)
	}
	defer pages.Close()
	for _, path := range []string{"/plaza/", "/squiggle/"} {
		answer := httptest.NewRecorder()
		pages.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, path, nil))
		fmt.Println(path, answer.Code)
	}
	// Output:
	// /plaza/ 200
	// /squiggle/ 404
}
