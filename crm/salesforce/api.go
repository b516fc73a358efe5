package salesforce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/internal/remote"
	"github.com/leadline/leadline/lead"
)

const (
	// The daily limit is a rolling one, so calls come back bit by bit.
	recheckLimit = 15 * time.Minute
	// An org's triggers can make a create slow, and one that we gave up on must not land after we looked for it.
	writeTimeout = 10 * time.Minute
)

type api struct {
	session *remote.Session
	http    remote.Client
	root    string
	share   float64
	// overShare is the wait that the last reply calls for, if any.
	overShare atomic.Pointer[fault.Error]
}

func newAPI(c Config, version string) *api {
	gate := cmp.Or(c.Gate, remote.Gates{}.New("salesforce", PerSecond))
	a := &api{root: "/services/data/v" + version + ".0", share: cmp.Or(c.APIShare, defaultShare)}
	a.session = &remote.Session{
		Login: remote.Client{
			Gate: gate.Branch("login", 0), BaseURL: c.URL + "/services/oauth2/token",
			KeyHint: "SALESFORCE_CLIENT_ID, SALESFORCE_CLIENT_SECRET, and that SALESFORCE_URL is the org's my.salesforce.com address",
		},
		Grant: func() (url.Values, error) {
			return url.Values{"grant_type": {"client_credentials"}, "client_id": {c.ClientID}, "client_secret": {c.ClientSecret}}, nil
		},
	}
	a.http = remote.Client{
		Gate: gate, BaseURL: c.URL, Secrets: []string{c.ClientSecret},
		KeyHint: "the app's scopes and the integration user's permissions", Classify: a.classify,
	}
	return a
}

// get keeps a refusal from failing leads, since no read is refused for one lead's sake.
func (a *api) get(ctx context.Context, path string, out any) error {
	err := a.session.JSON(ctx, a.http, http.MethodGet, path, nil, out)
	if fault.Is(err, fault.KindBadRow) {
		return fault.NeedsPerson(a.http.Gate.Vendor, "%w; run leadline check", err)
	}
	return err
}

// problem is Salesforce's error. A call's has an ErrorCode, and a row's a StatusCode.
type problem struct {
	ErrorCode  string   `json:"errorCode"`
	StatusCode string   `json:"statusCode"`
	Message    string   `json:"message"`
	Fields     []string `json:"fields"`
}

func (p problem) String() string {
	return p.ErrorCode + p.StatusCode + ": " + lead.Clip(strings.Join(strings.Fields(p.Message), " "), 300)
}

// errSchemaChanged means that a field was removed or hidden since it was described.
var errSchemaChanged = errors.New("the org's fields have changed")

func (a *api) classify(r *remote.Reply) error {
	vendor := a.http.Gate.Vendor
	a.noteUsage(r)
	var problems []problem
	if r.Status >= http.StatusBadRequest {
		_ = r.Decode(&problems) // any other body leaves the status to speak
	}
	if len(problems) == 0 {
		return nil
	}
	switch p := problems[0]; {
	case p.ErrorCode == "REQUEST_LIMIT_EXCEEDED" && strings.Contains(p.Message, "Concurrent"):
		return fault.WaitUntil(vendor, r.RetryAt(20*time.Second), "salesforce is busy: %s", p)
	case p.ErrorCode == "REQUEST_LIMIT_EXCEEDED":
		return fault.WaitUntil(vendor, r.RetryAt(recheckLimit), "the org's daily Salesforce calls are used up: %s", p)
	case p.ErrorCode == "INVALID_FIELD":
		return fault.TryAgain("%w: %s", errSchemaChanged, p)
	case p.ErrorCode == "QUERY_TIMEOUT" || p.ErrorCode == "UNABLE_TO_LOCK_ROW":
		return fault.TryAgain("salesforce is busy: %s", p)
	case r.Status == http.StatusNotFound:
		return fault.NeedsPerson(vendor, "salesforce answered 404: %s; check api_version, and that the integration user may read Leads and Contacts", p)
	}
	return nil
}

// noteUsage watches the daily calls, which the org's other integrations need too.
func (a *api) noteUsage(r *remote.Reply) {
	var used, limit int
	if _, err := fmt.Sscanf(r.Header.Get("Sforce-Limit-Info"), "api-usage=%d/%d", &used, &limit); err != nil {
		return
	}
	var wait *fault.Error
	if a.share < 1 && float64(used) >= a.share*float64(limit) {
		wait = fault.Of(fault.WaitUntil(a.http.Gate.Vendor, time.Now().Add(recheckLimit),
			"the org has used %d of its %d daily Salesforce calls; lists wait until that is below api_share", used, limit))
	}
	a.overShare.Store(wait)
}

// withinShare lets demo requests through regardless.
func (a *api) withinShare(ctx context.Context) error {
	if wait := a.overShare.Load(); wait != nil && time.Now().Before(wait.Until) && !remote.IsLive(ctx) {
		return wait
	}
	return nil
}
