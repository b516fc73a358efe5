// Package fault names the four things that a vendor's error can ask of the queue.
package fault

import (
	"errors"
	"fmt"
	"time"
)

// Kind says what to do about an error.
type Kind string

const (
	// KindBadRow fails the lead and no other. Only a person retries it.
	KindBadRow Kind = "bad_row"
	// KindTryAgain retries the lead after a growing delay.
	KindTryAgain Kind = "try_again"
	// KindWait pauses the vendor until a known time and uses no attempt.
	KindWait Kind = "wait"
	// KindNeedsPerson pauses the vendor until its key, scope or credit is fixed, and uses no attempt.
	KindNeedsPerson Kind = "needs_person"
)

// Error is an error with a kind. Its text is shown to users, so it holds no secret.
type Error struct {
	Kind Kind
	// Vendor is the one to pause, by its name in the pipeline file.
	Vendor string
	// Until ends a KindWait.
	Until time.Time
	Err   error
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Pauses reports whether the error concerns the vendor rather than the lead.
func (e *Error) Pauses() bool { return e.Kind == KindWait || e.Kind == KindNeedsPerson }

// BadRow says that the vendor will never take this lead as it is.
func BadRow(format string, args ...any) error {
	return &Error{Kind: KindBadRow, Err: fmt.Errorf(format, args...)}
}

// TryAgain says that the same call may work later.
func TryAgain(format string, args ...any) error {
	return &Error{Kind: KindTryAgain, Err: fmt.Errorf(format, args...)}
}

// WaitUntil says that the vendor takes no calls before a time.
func WaitUntil(vendor string, until time.Time, format string, args ...any) error {
	return &Error{Kind: KindWait, Vendor: vendor, Until: until, Err: fmt.Errorf(format, args...)}
}

// NeedsPerson says that the vendor takes no calls until someone acts. The text says how.
func NeedsPerson(vendor, format string, args ...any) error {
	return &Error{Kind: KindNeedsPerson, Vendor: vendor, Err: fmt.Errorf(format, args...)}
}

// Of returns the fault in err. An error without a kind is tried again, which loses nothing.
func Of(err error) *Error {
	if f, ok := errors.AsType[*Error](err); ok {
		return f
	}
	return &Error{Kind: KindTryAgain, Err: err}
}

// Is reports whether err is a fault of the given kind.
func Is(err error, kind Kind) bool { return err != nil && Of(err).Kind == kind }
