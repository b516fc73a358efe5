package enrich

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/leadline/leadline/enrich/score"
	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/lead"
)

const (
	modelTries = 2
	// A model that failed on a subject is asked about it again after this long.
	keepFailure = 24 * time.Hour
)

// opinion is what the model has said about one company or one message.
type opinion struct {
	// Basis identifies the data that it was shown.
	Basis   string                  `json:"basis"`
	Model   string                  `json:"model"`
	Summary string                  `json:"summary,omitempty"`
	Answers map[string]score.Answer `json:"answers,omitempty"`
	// Withheld marks a summary that claimed more than the facts say.
	Withheld bool `json:"withheld,omitempty"`
	// Failed marks that the last request got no usable reply.
	Failed bool `json:"failed,omitempty"`
}

// opinions holds the model's views for a chunk, by cache key.
type opinions struct {
	pipeline *Pipeline
	bought   map[string]Bought[opinion]
}

// MessageKey is the cache key of the model's view of a message.
func MessageKey(message string) string { return "message/" + digest(message) }

func opinionKey(domain string) string { return "opinion/" + domain }

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:12])
}

// consult asks about each company and each message once, side by side.
func (p *Pipeline) consult(ctx context.Context, results []Result, cache Cache) opinions {
	o := opinions{pipeline: p, bought: map[string]Bought[opinion]{}}
	if p.Model == nil {
		return o
	}
	var mu sync.Mutex
	var wg sync.WaitGroup
	for about, data := range p.subjects(results) {
		wg.Go(func() {
			bought := p.opinions(about, data).Get(ctx, cache, slices.Collect(maps.Keys(data)))
			mu.Lock()
			defer mu.Unlock()
			maps.Copy(o.bought, bought)
		})
	}
	wg.Wait()
	return o
}

// subjects returns the data to show the model, by cache key.
func (p *Pipeline) subjects(results []Result) map[score.Subject]map[string]string {
	companies, messages := map[string]string{}, map[string]string{}
	asksAboutLeads := len(p.Rubric.Questions(score.AboutLead)) > 0
	for i := range results {
		r := &results[i].Record
		if results[i].Err != nil {
			continue
		}
		if key := opinionKey(r.Domain); !r.Company.Thin() && companies[key] == "" {
			companies[key] = companyData(r.Company)
		}
		if asksAboutLeads && r.Lead.Message != "" {
			messages[MessageKey(r.Lead.Message)] = messageData(r.Lead.Message)
		}
	}
	return map[score.Subject]map[string]string{score.AboutCompany: companies, score.AboutLead: messages}
}

func (p *Pipeline) opinions(about score.Subject, data map[string]string) Purchase[opinion] {
	questions := p.Rubric.Questions(about)
	profile := p.Profile
	if len(questions) == 0 {
		profile = "" // a summary does not depend on it, and so is not bought again for it
	}
	full := newInterview(about, profile, questions, about == score.AboutCompany)
	basis := func(key string) string { return digest(profile + data[key]) }
	return Purchase[opinion]{
		Account: Account{Vendor: "model", Step: "score"},
		Turn:    p.Model.Turn,
		Most: func(key string) Cost {
			return Cost{USD: modelTries * p.Model.Most(full.prompt(data[key])).USD}
		},
		Usable: func(key string, o opinion, savedAt time.Time) bool {
			if o.Failed {
				return o.Basis == basis(key) && time.Since(savedAt) < keepFailure
			}
			return (o.Basis == basis(key) || len(questions) == 0 && o.Basis == digest(p.Profile+data[key])) && len(o.unanswered(questions)) == 0
		},
		Buy: func(ctx context.Context, keys []string, stale map[string]opinion) (map[string]opinion, Cost, error) {
			key, o, ask := keys[0], stale[keys[0]], full
			if o.Basis == basis(key) {
				ask = newInterview(about, profile, o.unanswered(questions), full.summary && o.Summary == "" && !o.Withheld)
			} else {
				o = opinion{Basis: basis(key)}
			}
			cost, err := p.hold(ctx, ask, data[key], &o)
			if err != nil {
				return nil, cost, err
			}
			return map[string]opinion{key: o}, cost, nil
		},
	}
}

// hold runs an interview and adds its answers to o. A model that will not
// answer marks o as failed, because the lead is still worth delivering.
func (p *Pipeline) hold(ctx context.Context, ask interview, data string, o *opinion) (Cost, error) {
	var total Cost
	o.Model, o.Failed = p.Model.Name(), true
	for range modelTries {
		text, cost, err := p.Model.Complete(ctx, ask.prompt(data))
		total = total.Add(cost)
		switch {
		case err == nil && ask.read(text, data, o):
			o.Failed = false
			return total, nil
		case fault.Is(err, fault.KindBadRow):
			return total, nil
		case err != nil && !errors.Is(err, ErrBadReply):
			return total, err
		}
	}
	return total, nil
}

func (o opinion) unanswered(questions []string) []string {
	return slices.DeleteFunc(slices.Clone(questions), func(q string) bool { _, ok := o.Answers[q]; return ok })
}

// apply puts the summary on a record and returns the answers for its score.
func (o opinions) apply(r *lead.Record) (score.Answers, error) {
	if o.pipeline.Model == nil {
		return nil, nil
	}
	company, consulted := o.bought[opinionKey(r.Domain)]
	var message Bought[opinion]
	if r.Lead.Message != "" {
		message = o.bought[MessageKey(r.Lead.Message)]
	}
	if err := errors.Join(company.Err, message.Err); err != nil {
		return nil, fault.Of(err)
	}
	if company.Value.Summary != "" {
		r.Summary, r.SummarySource = company.Value.Summary, company.Value.Model
	}
	if company.Value.Withheld {
		r.Score.Notes = append(r.Score.Notes, "the model's summary was dropped: it claimed more than the facts say")
	}
	if company.Value.Failed || message.Value.Failed {
		r.Score.Notes = append(r.Score.Notes, "the model gave no usable reply, so its questions were left out of the score")
	}
	answers := score.Answers{score.AboutCompany: company.Value.Answers, score.AboutLead: message.Value.Answers}
	if !consulted {
		answers[score.AboutCompany] = map[string]score.Answer{}
		for _, question := range o.pipeline.Rubric.Questions(score.AboutCompany) {
			answers[score.AboutCompany][question] = score.Answer{Verdict: lead.Unknown}
		}
	}
	return answers, nil
}

// companyData holds only what a summary and a judgement of fit need.
func companyData(c lead.Company) string {
	return encode(struct {
		Name        string   `json:"name,omitempty"`
		Industry    string   `json:"industry,omitempty"`
		Employees   int      `json:"employees,omitempty"`
		Country     string   `json:"country,omitempty"`
		Description string   `json:"description,omitempty"`
		Keywords    []string `json:"keywords,omitempty"`
		Extract     string   `json:"home_page,omitempty"`
	}{
		lead.Clip(c.Name, 200), lead.Clip(c.Industry, 200), c.Employees, lead.Clip(c.Country, 100),
		lead.Clip(c.Description, 1000), c.Keywords[:min(len(c.Keywords), 10)], lead.Clip(c.Extract, 1500),
	})
}

func messageData(message string) string {
	return encode(map[string]string{"message": lead.Clip(message, 4000)})
}

func encode(value any) string {
	data, _ := json.Marshal(value) // only strings and numbers, which cannot fail
	return string(data)
}
