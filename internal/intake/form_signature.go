package intake

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// replayWindow is how far a signed time may be from ours.
const replayWindow = 5 * time.Minute

var (
	errSecret    = errors.New("send the form's secret as a bearer token, or as ?secret= in the address")
	errSignature = errors.New("the signature is missing or was not made with this form's secret")
	errStale     = errors.New("the signature's time is more than five minutes from this server's clock")
)

// Verify returns an error unless the post comes from someone who has the form's secret.
func (f *Form) Verify(p Post) error {
	s := senders[f.Kind]
	switch {
	case f.Kind == HTML:
		return nil
	case f.Secret == "":
		return errSecret
	case s.shared && (HasBearer(p.Header, f.Secret) || same(p.URL.Query().Get("secret"), f.Secret)):
		return nil
	case s.signed == nil:
		return errSecret
	}
	return s.signed(p, f.Secret)
}

// CheckSecret returns an error for a secret with which no post could pass.
func (f *Form) CheckSecret() error {
	if _, err := standardKey(f.Secret); f.Kind == "standard" && err != nil {
		return err
	}
	return nil
}

// HasBearer reports whether a request carries secret as its bearer token.
func HasBearer(h http.Header, secret string) bool {
	scheme, token, _ := strings.Cut(h.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && same(strings.TrimSpace(token), secret)
}

func signedByTypeform(p Post, secret string) error {
	return match(p.Header.Get("Typeform-Signature"), "sha256="+inBase64(mac(secret, "", p.Body, "")))
}

func signedByTally(p Post, secret string) error {
	return match(p.Header.Get("Tally-Signature"), inBase64(mac(secret, "", p.Body, "")))
}

func signedByCalCom(p Post, secret string) error {
	return match(p.Header.Get("X-Cal-Signature-256"), hex.EncodeToString(mac(secret, "", p.Body, "")))
}

func signedByWebflow(p Post, secret string) error {
	at := p.Header.Get("X-Webflow-Timestamp")
	return p.recent(at, time.Millisecond, match(p.Header.Get("X-Webflow-Signature"), hex.EncodeToString(mac(secret, at+":", p.Body, ""))))
}

func signedByCalendly(p Post, secret string) error {
	parts := map[string]string{}
	for part := range strings.SplitSeq(p.Header.Get("Calendly-Webhook-Signature"), ",") {
		name, value, _ := strings.Cut(strings.TrimSpace(part), "=")
		parts[name] = value
	}
	return p.recent(parts["t"], time.Second, match(parts["v1"], hex.EncodeToString(mac(secret, parts["t"]+".", p.Body, ""))))
}

func signedByHubSpot(p Post, secret string) error {
	request := http.MethodPost + p.URL.String()
	if v3 := p.Header.Get("X-HubSpot-Signature-v3"); v3 != "" {
		at := p.Header.Get("X-HubSpot-Request-Timestamp")
		return p.recent(at, time.Millisecond, match(v3, inBase64(mac(secret, request, p.Body, at))))
	}
	v2 := sha256.Sum256(append([]byte(secret+request), p.Body...))
	return match(p.Header.Get("X-HubSpot-Signature"), hex.EncodeToString(v2[:]))
}

func signedAsStandard(p Post, secret string) error {
	key, err := standardKey(secret)
	if err != nil {
		return err
	}
	at := p.Header.Get("Webhook-Timestamp")
	want := "v1," + inBase64(mac(key, p.Header.Get("Webhook-Id")+"."+at+".", p.Body, ""))
	// There are several while the sender changes its key.
	if !slices.ContainsFunc(strings.Fields(p.Header.Get("Webhook-Signature")), func(got string) bool { return same(got, want) }) {
		err = errSignature
	}
	return p.recent(at, time.Second, err)
}

func standardKey(secret string) (string, error) {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))
	if err != nil || len(key) == 0 {
		return "", errors.New("a Standard Webhooks secret is whsec_ followed by base64")
	}
	return string(key), nil
}

// recent passes on a signature's error, or else checks the time that was signed.
func (p Post) recent(stamp string, unit time.Duration, signature error) error {
	if signature != nil {
		return signature
	}
	n, err := strconv.ParseInt(stamp, 10, 64)
	if err != nil || p.At.Sub(time.UnixMilli(n*unit.Milliseconds())).Abs() > replayWindow {
		return errStale
	}
	return nil
}

func mac(key, before string, body []byte, after string) []byte {
	h := hmac.New(sha256.New, []byte(key))
	h.Write([]byte(before))
	h.Write(body)
	h.Write([]byte(after))
	return h.Sum(nil)
}

func inBase64(sum []byte) string { return base64.StdEncoding.EncodeToString(sum) }

func same(got, want string) bool { return want != "" && hmac.Equal([]byte(got), []byte(want)) }

func match(got, want string) error {
	if !same(got, want) {
		return errSignature
	}
	return nil
}
