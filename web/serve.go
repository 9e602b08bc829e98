package web

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

// ServeHTTP answers GET and HEAD. A request for a wasm file waits for its build.
func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-cache")
	name := strings.TrimPrefix(r.URL.Path, "/")
	if name == "" || strings.HasSuffix(name, "/") {
		name += "index.html"
	}
	switch {
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "only GET and HEAD are served here", http.StatusMethodNotAllowed)
	case s.mistake != nil:
		http.Error(w, s.mistake.Error(), http.StatusInternalServerError)
	default:
		s.serve(newDownload(w), r, name)
	}
}

func (s *Site) serve(w download, r *http.Request, name string) {
	if i := slices.IndexFunc(s.programs, func(p *program) bool { return p.name == name }); i >= 0 {
		serveWasm(w, r, s.programs[i])
	} else if programs := s.runBy(name); len(programs) > 0 {
		serveRuntime(w, r, name, programs)
	} else if info, ok := s.files.static(name); ok {
		s.serveStatic(w, r, name, info)
	} else if entry, ok := s.files.entry(name); ok {
		s.serveBundle(w, r, name, entry)
	} else if _, ok := s.files.static(name + "/index.html"); ok {
		// The address is relative, since the site may be under a prefix that has been stripped.
		w.Header().Set("Location", (&url.URL{Path: "./" + path.Base(name) + "/", RawQuery: r.URL.RawQuery}).String())
		w.WriteHeader(http.StatusFound)
	} else {
		http.NotFound(w, r)
	}
}

// runBy returns the programs for which a path is that of wasm_exec.js.
func (s *Site) runBy(name string) (programs []*program) {
	for _, p := range s.programs {
		if p.runtimeName() == name {
			programs = append(programs, p)
		}
	}
	return programs
}

func (s *Site) serveStatic(w download, r *http.Request, name string, info fs.FileInfo) {
	if info.Size() > maxAsset && s.stream(w, r, name, info) {
		return
	}
	a, err := s.assets.get(s.files, name, info)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.send(r, name, a)
}

// stream reports false if the file is not of a kind that can be.
func (s *Site) stream(w download, r *http.Request, name string, info fs.FileInfo) bool {
	file, err := s.files.Open(name)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	content, ok := file.(io.ReadSeeker)
	if !ok {
		return false
	}
	if !info.ModTime().IsZero() {
		w.Header().Set("ETag", fmt.Sprintf(`"%x-%x"`, info.ModTime().UnixNano(), info.Size()))
	}
	w.Header().Set("Content-Type", contentType(name))
	http.ServeContent(w, r, name, time.Time{}, content)
	return true
}

func (s *Site) serveBundle(w download, r *http.Request, name, entry string) {
	outputs, err := s.bundles.get(s.files, entry, s.log)
	switch {
	case serveNotice(w, r, func() status { return statusOf(err) }):
	case err != nil && path.Ext(name) == ".js":
		w.send(r, name, newAsset(name, brokenScript(name, err)))
	case err != nil:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	case outputs[name] == nil:
		http.NotFound(w, r)
	default:
		w.send(r, name, outputs[name])
	}
}

func serveWasm(w download, r *http.Request, p *program) {
	w.hold()
	a, err := p.wait(r.Context())
	if w.extend(); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.send(r, p.name, a)
}

// serveRuntime sends wasm_exec.js. A page loads that when it needs wasm, so the notice comes with it.
func serveRuntime(w download, r *http.Request, name string, programs []*program) {
	if serveNotice(w, r, func() status { return gravest(programs) }) {
		return
	}
	w.hold()
	var script []byte
	var err error
	for _, p := range programs {
		if script, err = p.runtime(r.Context()); err == nil {
			break
		}
	}
	if w.extend(); err != nil {
		script = brokenScript(name, err)
	} else {
		script = slices.Concat(script, noticeCall(name, false))
	}
	w.send(r, name, newAsset(name, script))
}

// A download may be as slow as a chunk in chunkPatience, whatever the server's write timeout.
const (
	chunk         = 32 << 10
	chunkPatience = 30 * time.Second
)

// download is a response whose deadline moves on for as long as it is being read.
type download struct {
	http.ResponseWriter
	control *http.ResponseController
}

func newDownload(w http.ResponseWriter) download {
	d := download{w, http.NewResponseController(w)}
	d.extend()
	return d
}

// These fail only for a writer that has no deadlines.
func (d download) extend() { _ = d.control.SetWriteDeadline(time.Now().Add(chunkPatience)) }
func (d download) hold()   { _ = d.control.SetWriteDeadline(time.Time{}) }

func (d download) Write(data []byte) (written int, err error) {
	for part := range slices.Chunk(data, chunk) {
		d.extend()
		n, err := d.ResponseWriter.Write(part)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}

func (d download) send(r *http.Request, name string, a *asset) {
	header, body, tag := d.Header(), a.plain, a.hash
	if a.zipped != nil {
		header.Add("Vary", "Accept-Encoding")
		if r.Header.Get("Range") == "" && acceptsGzip(r) {
			body, tag = a.zipped, tag+"-gzip"
			header.Set("Content-Encoding", "gzip")
			// ServeContent leaves the length out for what is encoded.
			if r.Header.Get("If-Match") == "" {
				header.Set("Content-Length", strconv.Itoa(len(body)))
			}
		}
	}
	header.Set("Content-Type", contentType(name))
	header.Set("ETag", `"`+tag+`"`)
	http.ServeContent(d, r, name, time.Time{}, bytes.NewReader(body))
}

func acceptsGzip(r *http.Request) bool {
	for item := range strings.SplitSeq(strings.ToLower(r.Header.Get("Accept-Encoding")), ",") {
		if coding, weight, weighed := strings.Cut(strings.ReplaceAll(item, " ", ""), ";q="); coding == "gzip" {
			q, _ := strconv.ParseFloat(weight, 64)
			return !weighed || q > 0
		}
	}
	return false
}
