package inspect

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strconv"

	"github.com/tickwire/tickwire/host"
)

const maxBody = 1 << 20

// endpoint returns what to answer with: a download, or else a value for JSON.
type endpoint func(r *http.Request) (any, error)

type download struct {
	name    string
	content io.ReadCloser
}

// object is a JSON object.
type object = map[string]any

// missing is an error for what is not there. Any other is the request's fault.
type missing string

func (m missing) Error() string { return string(m) }

func (serve endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	result, err := serve(r)
	switch file, isFile := result.(download); {
	case errors.As(err, new(missing)), errors.Is(err, host.ErrClosed):
		refuse(w, http.StatusNotFound, err.Error())
	case errors.As(err, new(*http.MaxBytesError)):
		refuse(w, http.StatusRequestEntityTooLarge, err.Error())
	case err != nil:
		refuse(w, http.StatusBadRequest, err.Error())
	case isFile:
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": file.name}))
		_, _ = io.Copy(w, file.content) // the client has gone
		_ = file.content.Close()        // it was only read
	default:
		answer(w, http.StatusOK, result)
	}
}

func refuse(w http.ResponseWriter, status int, why string) { answer(w, status, object{"error": why}) }

func answer(w http.ResponseWriter, status int, result any) {
	data, err := json.Marshal(result)
	if err != nil {
		refuse(w, http.StatusInternalServerError, err.Error())
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(data) // the client has gone
}

func readBody(r *http.Request, limit int64) ([]byte, error) {
	data, err := io.ReadAll(http.MaxBytesReader(nil, r.Body, limit))
	if err != nil {
		return nil, fmt.Errorf("reading up to %d MiB: %w", limit>>20, err)
	}
	return data, nil
}

func readJSON(r *http.Request, into any) error {
	data, err := readBody(r, maxBody)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return fmt.Errorf("the body is not the JSON that was expected: %w", err)
	}
	return nil
}

// params reads a query, and keeps the first mistake.
type params struct {
	url.Values
	err error
}

func paramsOf(r *http.Request) *params { return &params{Values: r.URL.Query()} }

func (p *params) number(name string, fallback, low, high float64) float64 {
	if p.Get(name) == "" {
		return fallback
	}
	n, err := strconv.ParseFloat(p.Get(name), 64)
	if err == nil && n >= low && n <= high {
		return n
	}
	if p.err == nil {
		p.err = fmt.Errorf("%s must be a number from %g to %g", name, low, high)
	}
	return fallback
}
