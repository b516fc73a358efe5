package hubspot

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/internal/remote"
)

const defaultVersion = "2026-09"

type api struct {
	http *remote.Client
	// searches have a lower limit of their own.
	searches *remote.Gate
	version  string
}

func newAPI(c Config) *api {
	gate := cmp.Or(c.Gate, remote.Gates{}.New("hubspot", PerSecond))
	a := &api{searches: gate.Branch("search", searchesPerSecond), version: cmp.Or(c.APIVersion, defaultVersion)}
	a.http = &remote.Client{
		Gate:     gate,
		BaseURL:  cmp.Or(c.BaseURL, BaseURL),
		Header:   http.Header{"Authorization": {"Bearer " + c.Token}},
		Secrets:  []string{c.Token},
		KeyHint:  "HUBSPOT_TOKEN and its scopes",
		Classify: a.classify,
	}
	return a
}

func (a *api) search(ctx context.Context, kind string, request searchRequest, reply *page) error {
	ctx, err := a.searches.Turn(ctx)
	if err != nil {
		return err
	}
	return a.read(ctx, a.path("objects", kind+"/search"), request, reply)
}

// read tries twice, because one hiccup would send a whole chunk back to the queue to make all its calls again.
func (a *api) read(ctx context.Context, path string, request, reply any) error {
	err := a.http.JSON(ctx, http.MethodPost, path, request, reply)
	if fault.Is(err, fault.KindTryAgain) && ctx.Err() == nil {
		err = a.http.JSON(ctx, http.MethodPost, path, request, reply)
	}
	return err
}

func (a *api) path(area, rest string) string { return "/crm/" + area + "/" + a.version + "/" + rest }

// problem is HubSpot's error, for a whole call or for one row. Every field may be missing.
type problem struct {
	Category string         `json:"category"`
	Detail   string         `json:"subCategory"`
	Message  string         `json:"message"`
	Context  problemContext `json:"context"`
	Errors   []struct {
		Context problemContext `json:"context"`
	} `json:"errors"`
}

type problemContext struct {
	IDs        []string `json:"ids"`
	TraceIDs   []string `json:"objectWriteTraceId"`
	Properties []string `json:"propertyName"`
	Scopes     []string `json:"requiredGranularScopes"`
}

// problemIn returns what HubSpot said about a refused call, and its status.
func problemIn(err error) (p problem, status int) {
	if reply, ok := errors.AsType[*remote.Reply](err); ok {
		_ = json.Unmarshal(reply.Body, &p) // any other body leaves the problem empty
		return p, reply.Status
	}
	return p, 0
}

var namedProperty = regexp.MustCompile(`"name":"(\w+)"`)

// properties lists the properties that a problem blames.
func (p problem) properties() []string {
	names := p.Context.Properties
	for _, e := range p.Errors {
		names = append(names, e.Context.Properties...)
	}
	for _, match := range namedProperty.FindAllStringSubmatch(p.Message, -1) {
		names = append(names, match[1])
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func (a *api) classify(r *remote.Reply) error {
	const moving = 477 // the account is changing data centres
	gate := a.http.Gate
	limit, limited := r.Number("X-HubSpot-RateLimit-Daily")
	if left, ok := r.Number("X-HubSpot-RateLimit-Daily-Remaining"); ok && limited {
		gate.Allowance(left, limit, time.Hour)
	}
	throttled := r.Status == http.StatusTooManyRequests
	switch {
	case throttled && bytes.Contains(r.Body, []byte(`"DAILY"`)):
		// The day ends in the account's time zone, which we do not know.
		return fault.WaitUntil(gate.Vendor, r.RetryAt(30*time.Minute), "%w", r)
	case throttled && bytes.Contains(r.Body, []byte("TEN_SECONDLY")):
		return fault.WaitUntil(gate.Vendor, r.RetryAt(10*time.Second), "%w", r)
	case r.Status == moving:
		return fault.WaitUntil(gate.Vendor, r.RetryAt(time.Hour), "%w", r)
	case r.Status == http.StatusLocked:
		return fault.WaitUntil(gate.Vendor, r.RetryAt(2*time.Second), "%w", r)
	case r.Status == http.StatusConflict:
		// "It exists already" is an answer, which trying again would not change.
		return fault.BadRow("%w", r)
	case r.Status == http.StatusForbidden:
		p, _ := problemIn(r)
		for _, e := range p.Errors {
			if len(e.Context.Scopes) > 0 {
				return fault.NeedsPerson(gate.Vendor, "HUBSPOT_TOKEN lacks a scope; add %s to the service key", strings.Join(e.Context.Scopes, " or "))
			}
		}
	}
	return nil
}
