package api

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// oneConn is a listener in memory, so that the server's deadlines run on the test's clock.
type oneConn chan net.Conn

func (l oneConn) Accept() (net.Conn, error) {
	if conn, ok := <-l; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (l oneConn) Close() error   { close(l); return nil }
func (l oneConn) Addr() net.Addr { return &net.TCPAddr{} }

func TestSlowClients(t *testing.T) {
	const head = "POST / HTTP/1.1\r\nHost: x\r\nConnection: close\r\nContent-Length: %d\r\n\r\n"
	// send writes a body in pieces, a second apart.
	send := func(pieces, size int) func(io.Writer, func()) {
		return func(conn io.Writer, _ func()) {
			fmt.Fprintf(conn, head, pieces*size)
			for range pieces {
				time.Sleep(time.Second)
				fmt.Fprint(conn, strings.Repeat("x", size))
			}
		}
	}
	for name, c := range map[string]struct {
		client func(conn io.Writer, shutDown func())
		work   time.Duration
		want   string
	}{
		"endless headers":           {client: func(conn io.Writer, _ func()) { fmt.Fprint(conn, "POST / HTTP/1.1\r\n") }},
		"a trickle":                 {client: send(100, 1), want: "408"},
		"a large body at fair pace": {client: send(40, 20<<10), want: "200"},
		"an answer that takes long": {client: send(1, 1), work: 5 * time.Minute, want: "200"},
		"a request in hand at shutdown": {work: grace / 2, want: "200", client: func(conn io.Writer, shutDown func()) {
			fmt.Fprintf(conn, head, 0)
			time.Sleep(time.Second)
			shutDown()
		}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					if _, err := readBody(w, r); err != nil {
						w.WriteHeader(classify(err).status)
					} else if time.Sleep(c.work); r.Context().Err() != nil {
						w.WriteHeader(http.StatusInternalServerError)
					}
				})
				client, server := net.Pipe()
				listener, sent := make(oneConn, 1), make(chan struct{})
				listener <- server
				ctx, shutDown := context.WithCancel(t.Context())
				stopped := make(chan error)
				go func() { stopped <- Serve(ctx, listener, handler, NewLog(io.Discard)) }()
				go func() { c.client(client, shutDown); close(sent) }()

				answer, _ := io.ReadAll(client) // returns only if the server hangs up
				if _, status, _ := strings.Cut(string(answer), " "); !strings.HasPrefix(status, c.want) || c.want == "" && status != "" {
					t.Errorf("got %q, want status %q", answer, c.want)
				}
				<-sent
				shutDown()
				must(t, <-stopped)
			})
		})
	}
}
