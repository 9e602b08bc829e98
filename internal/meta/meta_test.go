package meta

import (
	"strings"
	"testing"
)

func TestTheTagOpensTheHead(t *testing.T) {
	for _, page := range []string{
		"|", "|<header>", "\uFEFF<!DOCTYPE html>\r\n<HTML lang=en>|<title>", `<!-- <head> --><html a=">"><head>|<script>`,
	} {
		want := strings.Replace(page, "|", `<meta name="tickwire-server" content="&#34;&gt;">`, 1)
		if got := Add("a/index.html", []byte(strings.Replace(page, "|", "", 1)), "server", `">`); string(got) != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := Add("main.js", []byte("x"), "server", "y"); string(got) != "x" {
		t.Errorf("a script became %q", got)
	}
}
