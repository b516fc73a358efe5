package enrich_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/internal/remote"
	"github.com/leadline/leadline/lead"
)

func TestApolloMissesArriveAs200(t *testing.T) {
	for _, body := range []string{`{}`, `{"organization":null}`, `{"organization":{}}`, `{"status":"success","organizations":[null]}`} {
		t.Run(body, func(t *testing.T) {
			r := newRig(t)
			reply := fake.Reply{Status: http.StatusOK, Body: body}
			r.apollo.Script(reply, reply)
			for _, result := range append(r.at("alder.example"), r.at("birch.example", "cedar.example")...) {
				facts(t, done(t, result), map[string]string{"status": "not_found", "score": "", "tier": "unknown"})
			}
		})
	}
}

func TestApolloErrorsAreNeverCachedAsMisses(t *testing.T) {
	newer := func(code string) string {
		return `{"error_details":{"code":"` + code + `","message":"In its own words."}}`
	}
	for _, c := range []struct {
		status int
		body   string
		kind   fault.Kind
		text   string
	}{
		{401, "Invalid API key. " + fake.Key, fault.KindNeedsPerson, "APOLLO_API_KEY"},
		{403, `{"error":"Not with this key.","error_code":"API_INACCESSIBLE"}`, fault.KindNeedsPerson, "endpoint permissions"},
		{422, `{"error":"You have insufficient credits! <a>Upgrade</a>"}`, fault.KindNeedsPerson, "no credits"},
		{422, `{"error":"Required parameter 'domain' missing"}`, fault.KindBadRow, "Required parameter"},
		{422, newer("BILLING.LIMIT.CREDITS_EXHAUSTED"), fault.KindNeedsPerson, "no credits"},
		{422, newer("AUTH.AUTHENTICATION.API_KEY_REQUIRED"), fault.KindNeedsPerson, "APOLLO_API_KEY"},
		{403, newer("AUTH.AUTHORIZATION.ENDPOINT_ACCESS_DENIED"), fault.KindNeedsPerson, "403: In its own words."},
		{200, `{"status":"failed","error_message":"Something broke."}`, fault.KindTryAgain, "Something broke."},
		{200, `<html>Maintenance</html>`, fault.KindTryAgain, "could not be read"},
		{200, `[]`, fault.KindTryAgain, "could not be read"},
		{503, ``, fault.KindTryAgain, "503"},
	} {
		t.Run(c.body, func(t *testing.T) {
			r := newRig(t)
			r.apollo.Script(fake.Reply{Status: c.status, Body: c.body})
			faulted(t, r.at("alder.example")[0].Err, c.kind, c.text)
			r.Providers[0] = r.newApollo()
			facts(t, done(t, r.at("alder.example")[0]), map[string]string{"status": "enriched"})
		})
	}
}

func TestApolloOneBadDomainFailsAlone(t *testing.T) {
	r := newRig(t)
	results := r.at("alder.example", "invalid.example", "birch.example")
	faulted(t, results[1].Err, fault.KindBadRow, "Invalid parameter")
	equal(t, "first", done(t, results[0]).Company.Name, "alder Ltd")
	equal(t, "third", done(t, results[2]).Company.Name, "birch Ltd")
}

func TestApolloOddFieldsCostOnlyThemselves(t *testing.T) {
	r := newRig(t)
	r.apollo.Set("alder.example", fake.Object{
		"id": 7, "name": "Alder", "primary_domain": "alder.example", "estimated_num_employees": "120", "founded_year": "long ago",
		"keywords": "freight", "phone": fake.Object{}, "city": nil, "total_funding": -1, "organization_revenue": 1.5e6, "country": "Spain",
	})
	facts(t, done(t, r.at("alder.example", "birch.example")[0]), map[string]string{
		"company.name": "Alder", "company.employees": "120", "company.revenue": "1500000", "company.country": "Spain",
		"company.founded": "", "company.keywords": "", "company.phone": "", "company.funding": "",
	})
	equal(t, "credits", r.apollo.Credits(), 2)
}

func TestApolloBuysAgainOnlyForFactsThatBulkLacks(t *testing.T) {
	r := newRig(t)
	equal(t, "revenue from bulk", done(t, r.at("alder.example", "birch.example")[0]).Company.Revenue, 0)
	r.Providers[0] = r.newApollo(lead.Fact{Name: "company.revenue"})
	for range 2 {
		equal(t, "revenue", done(t, r.at("alder.example", "birch.example")[0]).Company.Revenue, 12500000)
	}
	equal(t, "credits", r.apollo.Credits(), 4)
}

func TestApolloLimitsEachEndpointAlone(t *testing.T) {
	for name, header := range map[string]http.Header{
		"told when": {"Retry-After": {"3000"}},
		"hourly":    {"X-Hourly-Requests-Left": {"0"}},
		"daily":     {"X-Daily-Requests-Left": {"0"}, "X-Rate-Limit-Hourly": {""}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			start := time.Now()
			r.apollo.Script(fake.Reply{Status: http.StatusTooManyRequests, Header: header, Body: `{"message":"Too many."}`})
			for range 2 {
				err := r.at("alder.example", "birch.example")[0].Err
				faulted(t, err, fault.KindWait, "Too many.")
				equal(t, "waits for minutes", fault.Of(err).Until.After(start.Add(5*time.Minute)), true)
			}
			equal(t, "calls", calls(r.apollo.Vendor), 1)
			done(t, demoRequest(r, "a@cedar.example"))
		})
	}
}

func TestApolloKeepsTheLastOfAnAllowanceForDemoRequests(t *testing.T) {
	r := newRig(t)
	r.apollo.Script(fake.Reply{Status: http.StatusOK, Body: `{}`, Header: http.Header{"X-Rate-Limit-24-Hour": {"600"}, "X-24-Hour-Requests-Left": {"60"}}})
	done(t, r.at("alder.example")[0])
	faulted(t, r.at("birch.example")[0].Err, fault.KindWait, "kept for demo requests")
	done(t, demoRequest(r, "a@cedar.example"))
	done(t, r.at("birch.example", "fir.example")[0]) // the bulk endpoint has its own
}

func demoRequest(r *rig, email string) enrich.Result {
	return r.Enrich(remote.Live(r.t.Context()), []lead.Lead{{Email: email}}, r.opts)[0]
}
