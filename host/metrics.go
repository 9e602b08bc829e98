package host

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// metrics reads the counters when it is asked, so it costs a tick nothing. No
// metric is labelled by room or player, since those have no bound.
func (s *Server) metrics() http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collector{s}, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}

type collector struct{ server *Server }

// Describe leaves the collector unchecked, as describing would mean collecting.
func (collector) Describe(chan<- *prometheus.Desc) {}

func (c collector) Collect(out chan<- prometheus.Metric) {
	s, stats := c.server, c.server.Stats()
	gauge := func(name, help string, value int) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc("tickwire_"+name, help, nil, nil), prometheus.GaugeValue, float64(value))
	}
	counter := func(name, help string, value uint64) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc("tickwire_"+name+"_total", help, nil, nil), prometheus.CounterValue, float64(value))
	}
	counters := func(name, help, label string, values map[string]uint64) {
		desc := prometheus.NewDesc("tickwire_"+name+"_total", help, []string{label}, nil)
		for sort, value := range values {
			out <- prometheus.MustNewConstMetric(desc, prometheus.CounterValue, float64(value), sort)
		}
	}
	count, sum, within := s.hub.TickTimes()
	out <- prometheus.MustNewConstHistogram(prometheus.NewDesc("tickwire_tick_seconds", "From when a tick was due until it had been sent.", nil, nil), count, sum, within)
	gauge("rooms", "Rooms on this node.", stats.Rooms)
	gauge("players", "Players, with those whose seats are held.", stats.Players)
	gauge("clients", "Connections, with those of spectators.", stats.Connections)
	gauge("entities", "Entities in all rooms.", stats.Entities)
	gauge("nodes", "Nodes that this one knows of, with itself.", len(s.nodes()))
	counter("ticks_skipped", "Ticks given up after a stall.", stats.Skipped)
	counters("bytes", "Bytes of remote connections.", "direction", map[string]uint64{"in": stats.BytesIn, "out": stats.BytesOut})
	counters("packets", "Packets of remote connections.", "direction", map[string]uint64{"in": stats.PacketsIn, "out": stats.PacketsOut})
	counter("packets_lost", "Packets that clients did not get.", stats.Lost)
	d := stats.Dropped
	counters("packets_dropped", "Packets that the server threw away.", "cause", map[string]uint64{
		"malformed": d.Malformed, "forged": d.Forged, "replayed": d.Replayed, "excess": d.Excess, "refused": d.Refused, "overflowed": d.Overflowed,
	})
	counter("updates_deferred", "Times that an update waited for a client's budget.", stats.Deferred)
	counter("messages_refused", "Clients' messages and writes that broke a rule of the game.", stats.Refused)
	own := &s.counts
	counters("saves", "Saves of rooms.", "result", map[string]uint64{"ok": own.saves.Load(), "failed": own.failedSaves.Load()})
	counters("moves", "Moves from this node's rooms.", "result", map[string]uint64{"ok": own.moves.Load(), "failed": own.failedMoves.Load()})
	counter("room_crashes", "Rooms whose code panicked or did not return.", own.crashes.Load())
	counter("mail_lost", "Mail that reached this node and not its room.", own.lostMail.Load())
}
