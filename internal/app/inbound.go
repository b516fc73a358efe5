package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/leadline/leadline/internal/intake"
)

// Defaults of an html form.
const (
	defaultHoneypot  = "_gotcha"
	defaultPerMinute = 10
)

// Inbound holds the inbound keys of a pipeline file.
type Inbound struct {
	Forms map[string]Form `yaml:"forms"`
}

// HasForms reports whether demo requests can arrive by a form.
func (in Inbound) HasForms() bool { return len(in.Forms) > 0 }

// Form is one address under /hooks. docs/forms.md describes each key.
type Form struct {
	Name      string           `yaml:"-"`
	Kind      intake.Kind      `yaml:"kind"`
	SecretEnv string           `yaml:"secret_env"`
	Fields    intake.Overrides `yaml:"fields"`
	// URL is the public address, which HubSpot signs.
	URL string `yaml:"url"`

	// The rest guards an html form.
	Origins   []string `yaml:"origins"`
	Redirect  string   `yaml:"redirect"`
	Honeypot  string   `yaml:"honeypot"`
	PerMinute *int     `yaml:"per_minute"`
}

// Front is what wireInbound builds.
type Front struct {
	// Forms are in order of name, with their defaults filled in.
	Forms []Form
}

// wireInbound reads no secret, so that a command or a worker runs without those of the forms.
func (a *App) wireInbound() error {
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(a.Config.Forms)) {
		form := a.Config.Forms[name]
		form.Name = name
		err := form.validate()
		if err == nil && form.Kind == intake.HTML {
			err = errors.Join(form.completePublic(), a.RequireBudget("a public form"))
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("forms.%s: %w", name, err))
		}
		a.Forms = append(a.Forms, form)
		a.check("form "+name, func(context.Context) error { _, err := a.FormReader(form); return err })
	}
	return errors.Join(errs...)
}

// FormReader returns what verifies and reads a form's posts.
func (a *App) FormReader(form Form) (reader *intake.Form, err error) {
	reader = &intake.Form{Kind: form.Kind, Fields: form.Fields, Honeypot: form.Honeypot}
	if form.Kind == intake.HTML {
		return reader, nil
	}
	if reader.Secret, err = a.Env.Require(form.SecretEnv); err != nil {
		return nil, err
	}
	return reader, reader.CheckSecret()
}

var (
	formName     = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$`)
	variableName = regexp.MustCompile(`^[A-Z_][A-Z0-9_]*$`)
)

func (f *Form) validate() error {
	public := f.Kind == intake.HTML
	switch {
	case !formName.MatchString(f.Name):
		return errors.New("the name is part of an address, so use up to 64 letters, digits, - and _")
	case !slices.Contains(intake.Kinds(), f.Kind):
		return fmt.Errorf("kind must be one of %v", intake.Kinds())
	case public && f.SecretEnv != "":
		return errors.New("a web page can keep no secret; remove secret_env, or use kind json and post from your server")
	case !public && !variableName.MatchString(f.SecretEnv):
		return errors.New("secret_env must name the variable that holds the form's secret, such as DEMO_FORM_SECRET")
	case !public && (f.Origins != nil || f.Redirect != "" || f.Honeypot != "" || f.PerMinute != nil):
		return errors.New("origins, redirect, honeypot and per_minute are for kind html only")
	case f.URL != "" && (f.Kind != "hubspot" || webAddress(f.URL) == nil):
		return errors.New("url is for kind hubspot only, and is the full address that the workflow posts to")
	}
	for field := range f.Fields {
		if !slices.Contains(intake.Fields(), field) {
			return fmt.Errorf("fields: there is no field %q; there are %v", field, intake.Fields())
		}
	}
	return nil
}

// completePublic fills in an html form's defaults, and writes its origins as browsers do.
func (f *Form) completePublic() error {
	f.Honeypot, f.PerMinute = cmp.Or(f.Honeypot, defaultHoneypot), cmp.Or(f.PerMinute, new(defaultPerMinute))
	switch {
	case *f.PerMinute < 0:
		return errors.New("per_minute must be 0 or more")
	case f.Redirect != "" && webAddress(f.Redirect) == nil:
		return errors.New("redirect must be a full address, such as https://www.example.com/thanks")
	}
	f.Origins = slices.Clone(f.Origins)
	for i, origin := range f.Origins {
		u := webAddress(origin)
		if u == nil || strings.Trim(u.Path, "/") != "" || strings.Contains(u.Host, "*") {
			return fmt.Errorf("origins: %q must be a scheme and a host, such as https://www.example.com", origin)
		}
		usual := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
		f.Origins[i] = u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), usual)
	}
	return nil
}

// webAddress returns nil unless text is an absolute http or https address.
func webAddress(text string) *url.URL {
	if u, err := url.Parse(text); err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https") {
		return u
	}
	return nil
}
