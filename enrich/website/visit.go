package website

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/temoto/robotstxt"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/lead"
)

const (
	// agent is our name in a request, and in a robots.txt.
	agent        = "leadline"
	maxRedirects = 5
	// What a file holds past its limit is not read.
	maxPage, maxRobots = 2 << 20, 512 << 10
)

const errRedirects refusal = "it redirects too often"

// visit is the reading of one domain.
type visit struct {
	transport http.RoundTripper
	domain    string
	// robots holds the rules of each scheme and host. They are nil if they could not be understood.
	robots map[string]*robotstxt.RobotsData
}

func newVisit(transport http.RoundTripper, domain string) visit {
	return visit{transport, domain, map[string]*robotstxt.RobotsData{}}
}

// home follows the redirects from a host's home page itself, since each may lead to another company or other rules.
// An error means that no answer came.
func (v visit) home(ctx context.Context, host string) (enrich.Finding, error) {
	page := &url.URL{Scheme: "https", Host: host, Path: "/"}
	for range maxRedirects + 1 {
		if domain := lead.Domain(page.Hostname()); domain != v.domain {
			return enrich.OtherCompany(cmp.Or(domain, "a host without a domain")), nil
		}
		rules, err := v.rules(ctx, page)
		switch {
		case err != nil:
			return enrich.Finding{}, err
		case rules == nil:
			return enrich.Finding{Note: "the site's robots.txt could not be understood"}, nil
		case !rules.TestAgent(page.RequestURI(), agent):
			return enrich.Finding{Note: "the site's robots.txt does not allow reading it"}, nil
		}
		reply, err := v.get(ctx, page, maxPage, 0)
		if err != nil {
			return enrich.Finding{}, err
		}
		if reply.location == nil {
			return reply.finding(v.domain), nil
		}
		page = reply.location
	}
	return enrich.Finding{}, errRedirects
}

func (v visit) rules(ctx context.Context, page *url.URL) (*robotstxt.RobotsData, error) {
	file := &url.URL{Scheme: page.Scheme, Host: page.Host, Path: "/robots.txt"}
	if rules, ok := v.robots[file.String()]; ok {
		return rules, nil
	}
	reply, err := v.get(ctx, file, maxRobots, maxRedirects)
	if err != nil {
		return nil, err
	}
	rules, _ := robotstxt.FromStatusAndBytes(reply.status, reply.body)
	v.robots[file.String()] = rules
	return rules, nil
}

type reply struct {
	status      int
	contentType string
	body        []byte
	// location is set for a redirect that was not followed.
	location *url.URL
}

func (v visit) get(ctx context.Context, address *url.URL, limit int64, redirects int) (reply, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return reply{}, err
	}
	req.Header.Set("User-Agent", agent)
	client := http.Client{Transport: v.transport, CheckRedirect: func(_ *http.Request, via []*http.Request) error {
		if len(via) > redirects {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	resp, err := client.Do(req)
	if err != nil {
		return reply{}, err
	}
	defer resp.Body.Close()
	if resp.StatusCode >= 500 || resp.StatusCode == http.StatusTooManyRequests {
		return reply{}, refusal(fmt.Sprintf("it answered %d", resp.StatusCode))
	}
	r := reply{status: resp.StatusCode, contentType: resp.Header.Get("Content-Type")}
	if r.status/100 == 3 {
		r.location, _ = resp.Location()
	}
	r.body, err = io.ReadAll(io.LimitReader(resp.Body, limit))
	return r, err
}

func (r reply) finding(domain string) enrich.Finding {
	switch {
	case r.status != http.StatusOK:
		return enrich.Finding{Note: fmt.Sprintf("the home page answered %d", r.status)}
	case !strings.Contains(strings.ToLower(r.contentType), "html"):
		return enrich.Finding{Note: "the home page is not HTML"}
	}
	return readPage(r.body, r.contentType, domain)
}
