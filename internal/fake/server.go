// Package fake plays the vendors on a loopback port, for tests and benchmarks.
// Each follows its vendor's published contract in the harshest reading.
package fake

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"time"
)

// Key is the only key that the fakes accept.
const Key = "fake-secret-key"

// Vendor is what all fakes share: a server, a lock on their state, and ways to misbehave.
type Vendor struct {
	URL string

	server *httptest.Server
	mux    *http.ServeMux

	mu        sync.Mutex
	faults    Faults
	script    []Reply
	random    *rand.Rand
	window    time.Time
	inWindow  int
	calls     int
	throttled int
}

// Faults make a vendor slow or unreliable.
type Faults struct {
	Latency time.Duration
	// PerSecond answers 429 above this many calls in a second.
	PerSecond int
	// Fail is the share of calls that get a 503, and Lose the share that take effect but get no reply.
	Fail, Lose float64
	// Hold, if set, keeps every call waiting until it is closed.
	Hold chan struct{}
}

// Reply is an answer. A Body that is not a string is sent as JSON.
type Reply struct {
	Status int
	Header http.Header
	Body   any
	// Lost, in a script, lets the call take effect and drops the connection. A zero Reply lets it pass.
	Lost bool
}

// NewVendor starts a server without routes.
func NewVendor() *Vendor {
	v := &Vendor{mux: http.NewServeMux(), random: rand.New(rand.NewPCG(1, 2))}
	v.server = httptest.NewServer(v.mux)
	v.URL = v.server.URL
	return v
}

// Close stops the server.
func (v *Vendor) Close() {
	v.server.CloseClientConnections()
	v.server.Close()
}

// Misbehave replaces the vendor's faults.
func (v *Vendor) Misbehave(f Faults) { v.Locked(func() { v.faults = f }) }

// Script sets the answers to the next calls, whatever they are.
func (v *Vendor) Script(replies ...Reply) { v.Locked(func() { v.script = replies }) }

// Calls returns how many calls have arrived, and how many of them were over the rate limit.
func (v *Vendor) Calls() (calls, throttled int) {
	v.Locked(func() { calls, throttled = v.calls, v.throttled })
	return calls, throttled
}

// Locked runs f while no call is being answered.
func (v *Vendor) Locked(f func()) {
	v.mu.Lock()
	defer v.mu.Unlock()
	f()
}

// Handle adds a route. The handler runs under the vendor's lock, with the JSON body, if any, decoded into in.
func Handle[In any](v *Vendor, pattern string, handler func(r *http.Request, in In) Reply) {
	v.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		var in In
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		malformed := strings.Contains(r.Header.Get("Content-Type"), "json") && len(body) > 0 && json.Unmarshal(body, &in) != nil
		reply, faults := v.admit()
		if faults.Hold != nil {
			select {
			case <-faults.Hold:
			case <-r.Context().Done():
				return
			}
		}
		if lost := reply.Lost; reply.Status == 0 {
			time.Sleep(faults.Latency)
			if reply = (Reply{Status: http.StatusBadRequest, Body: "malformed JSON"}); !malformed {
				v.Locked(func() { reply = handler(r, in) })
			}
			if lost {
				panic(http.ErrAbortHandler)
			}
		}
		reply.send(w)
	})
}

// admit returns the reply that replaces the real one, if any.
func (v *Vendor) admit() (Reply, Faults) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.calls++
	if now := time.Now(); now.Sub(v.window) >= time.Second {
		v.window, v.inWindow = now, 0
	}
	var reply Reply
	switch v.inWindow++; {
	case len(v.script) > 0:
		reply, v.script = v.script[0], v.script[1:]
	case v.faults.PerSecond > 0 && v.inWindow > v.faults.PerSecond:
		v.throttled++
		reply = Reply{Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"1"}}, Body: `{"message":"Too many requests."}`}
	case v.random.Float64() < v.faults.Fail:
		reply = Reply{Status: http.StatusServiceUnavailable, Body: "upstream unavailable"}
	default:
		reply.Lost = v.random.Float64() < v.faults.Lose
	}
	return reply, v.faults
}

func (r Reply) send(w http.ResponseWriter) {
	maps.Copy(w.Header(), r.Header)
	text, isText := r.Body.(string)
	if !isText {
		w.Header().Set("Content-Type", "application/json")
	}
	w.WriteHeader(cmp.Or(r.Status, http.StatusOK))
	if isText {
		_, _ = io.WriteString(w, text)
	} else {
		_ = json.NewEncoder(w).Encode(r.Body)
	}
}

// Object is a JSON object.
type Object = map[string]any

// Bearer returns a refusal, which quotes the wrong key as real vendors can, unless the request carries Key.
func Bearer(r *http.Request) (Reply, bool) {
	got := r.Header.Get("Authorization")
	return Reply{Status: http.StatusUnauthorized, Body: Object{"message": "Not accepted: " + got}}, got == "Bearer "+Key
}
