package browsertest

import (
	"io"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/tickwire/tickwire/games/dungeon"
	"github.com/tickwire/tickwire/games/site"
	"github.com/tickwire/tickwire/host"
)

func TestAHostedPartyGathersByItsLinkAndSetsOut(t *testing.T) {
	browser := startChromium(t)
	pages, err := site.New(io.Discard, "dungeon")
	check(t, err)
	t.Cleanup(pages.Close)
	server, err := host.Listen(dungeon.New().Game, host.Options{
		Addr: "127.0.0.1:0", Handler: pages, StallLimit: -1, Hosting: host.Hosting{Created: &host.RoomOptions{Capacity: 4}},
	})
	check(t, err)
	t.Cleanup(func() { check(t, server.Close()) })
	const (
		tally = `document.querySelector("#party:not([hidden]) .label")?.textContent`
		rows  = `[...document.querySelectorAll(".rooms li")].map(row => row.innerText.replace(/\s+/g, " "))`
	)
	click := func(b *tab, selector string) { b.eval(`document.querySelector("` + selector + `").click()`) }

	ann := open(browser, t, server.URL())
	ann.await(rows, "Main room 0 playing Watch Join")
	ann.run(chromedp.Navigate(ann.eval(`(form => form.action + "?" + new URLSearchParams(new FormData(form)))(document.forms[0])`)))
	ann.await(tally, "0 of 1 ready")
	ann.eval(`navigator.clipboard.writeText = async link => { window.copied = link }`)
	click(ann, "#share")
	link := ann.eval("copied")
	ann.expect("location.href", link) // so a reload does not host again

	bob := open(browser, t, link)
	bob.await(tally, "0 of 2 ready")
	click(ann, "#ready")
	click(bob, "#ready")
	ann.await(tally, "2 of 2 ready")
	bob.expect(`document.querySelector("#launch").hidden`, "true")
	click(ann, "#launch")
	bob.await("[client.globals.state.lobbyState.Phase, "+tally+"]", "2,")

	_, code, _ := strings.Cut(link, "=")
	bob.run(chromedp.Navigate(server.URL()))
	bob.await(rows+`.find(row => row.startsWith("`+code+`"))?.endsWith("Watch Begun")`, "true")
}
