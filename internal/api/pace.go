package api

import (
	"io"
	"net/http"
	"time"
)

const (
	// patience is how long a client may stall, in sending a body or in taking an answer.
	patience = 15 * time.Second
	// timePerByte lets a body of any size arrive at 16 kB a second, and a trickle run out of time.
	timePerByte = time.Second / (16 << 10)
)

// paced moves a request's deadlines as long as its bytes flow, so that large files need no limit of their own.
func paced(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		answer, body := &pacedAnswer{w, http.NewResponseController(w)}, r.Body
		r.Body = &pacedBody{body, answer.control, time.Now().Add(patience)}
		next.ServeHTTP(answer, r)
		// The server finishes the answer now, and looks at its own body to see how.
		r.Body = body
		answer.extend()
	}
}

type pacedBody struct {
	io.ReadCloser
	control  *http.ResponseController
	deadline time.Time
}

func (b *pacedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if err == nil { // after the body's end, a deadline would cancel the request
		b.deadline = b.deadline.Add(time.Duration(n) * timePerByte)
		err = b.control.SetReadDeadline(b.deadline)
	}
	return n, err
}

type pacedAnswer struct {
	http.ResponseWriter
	control *http.ResponseController
}

func (a *pacedAnswer) Write(p []byte) (int, error) {
	a.extend()
	return a.ResponseWriter.Write(p)
}

func (a *pacedAnswer) extend() {
	_ = a.control.SetWriteDeadline(time.Now().Add(patience)) // on a closed connection the write fails too
}

// Unwrap lets http.ResponseController reach the connection.
func (a *pacedAnswer) Unwrap() http.ResponseWriter { return a.ResponseWriter }
