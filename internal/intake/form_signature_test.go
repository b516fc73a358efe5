package intake

import (
	"cmp"
	"net/http"
	"net/url"
	"testing"
	"time"
)

func signedPost(query, body string, headers ...string) Post {
	p := Post{
		URL: &url.URL{Scheme: "https", Host: "leads.example", Path: "/hooks/demo", RawQuery: query}, Header: http.Header{},
		Body: []byte(body), At: time.Unix(1614265330, 0),
	}
	for i := 0; i < len(headers); i += 2 {
		p.Header.Set(headers[i], headers[i+1])
	}
	return p
}

// The last vector is from the Standard Webhooks library. The others were computed with Python's hmac module.
func TestSignatures(t *testing.T) {
	for _, c := range []struct {
		kind         Kind
		headers      []string
		timed        bool
		secret, body string
	}{
		{kind: "typeform", headers: []string{"Typeform-Signature", "sha256=1UcDShrIy/djQtcgteBJXRCtxeX2zcz6pmJb6i/Tokw="}},
		{kind: "tally", headers: []string{"Tally-Signature", "1UcDShrIy/djQtcgteBJXRCtxeX2zcz6pmJb6i/Tokw="}},
		{kind: "calcom", headers: []string{"X-Cal-Signature-256", "d547034a1ac8cbf76342d720b5e0495d10adc5e5f6cdccfaa6625bea2fd3a24c"}},
		{kind: "webflow", timed: true, headers: []string{
			"x-webflow-timestamp", "1614265330000", "x-webflow-signature", "55ee8ff104be86b56adc7e3ce312a3728a0337cab223549d3d46a9733a604f5f"}},
		{kind: "calendly", timed: true, headers: []string{
			"Calendly-Webhook-Signature", "t=1614265330,v1=e3226fbb370af96b65e4ce441f7a98e1e0361a21b83229d10bbac6edaf094b6d"}},
		{kind: "hubspot", headers: []string{"X-HubSpot-Signature", "aac26ace88a7b3f57a52e664d244111b37b22345e0dd6f0892ff0f01f4d87882"}},
		{kind: "hubspot", timed: true, headers: []string{
			"X-HubSpot-Request-Timestamp", "1614265330000", "X-HubSpot-Signature-v3", "Hv9xb8LgOCGGZanc95ITmLepE7KqEcjMzjkiYWohKyQ="}},
		{kind: "standard", timed: true, secret: "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", body: `{"test": 2432232314}`, headers: []string{
			"webhook-id", "msg_p5jXN8AQM9LWM0D4loKWxJek", "webhook-timestamp", "1614265330",
			"webhook-signature", "v1,b2xk v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="}},
	} {
		form := &Form{Kind: c.kind, Secret: cmp.Or(c.secret, "s3cret")}
		body := cmp.Or(c.body, `{"email":"nora@brindlewick.example"}`)
		check := func(what string, f *Form, p Post, passes bool) {
			if err := f.Verify(p); (err == nil) != passes {
				t.Errorf("%s, %s: %v", c.kind, what, err)
			}
		}
		post := signedPost("", body, c.headers...)
		check("as signed", form, post, true)
		check("unsigned", form, signedPost("", body), false)
		check("another body", form, signedPost("", body+" ", c.headers...), false)
		check("another secret", &Form{Kind: c.kind, Secret: "whsec_b3RoZXI="}, post, false)
		for _, shift := range []time.Duration{-6 * time.Minute, 6 * time.Minute} {
			replayed := post
			replayed.At = post.At.Add(shift)
			check("out of time", form, replayed, !c.timed)
		}
	}
}

func TestTheSecretItselfPassesOnlyWhereASenderMayNotSign(t *testing.T) {
	unsigned := map[Kind]bool{JSON: true, "jotform": true, "webflow": true, "hubspot": true}
	for _, kind := range Kinds() {
		for sent, right := range map[string]bool{"s3cret": true, "s3cre": false, "": false} {
			for _, post := range []Post{signedPost("secret="+sent, "{}"), signedPost("", "{}", "Authorization", "bearer "+sent)} {
				err := (&Form{Kind: kind, Secret: "s3cret"}).Verify(post)
				if want := kind == HTML || right && unsigned[kind]; (err == nil) != want {
					t.Errorf("%s with %q: %v", kind, sent, err)
				}
			}
		}
	}
}
