package app

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/url"

	"github.com/leadline/leadline/enrich/model"
	"github.com/leadline/leadline/internal/remote"
)

// Models holds each step's model.
type Models struct {
	Score *model.Settings `yaml:"score"`
	Pick  *model.Settings `yaml:"pick"`
	Brief *model.Settings `yaml:"brief"`
	Embed *model.Settings `yaml:"embed"`
}

// wireModel gives the pipeline a model if the file names one or the environment offers one.
func (a *App) wireModel() error {
	if a.Config.Models.Score == nil && !a.Env.Has("OPENAI_API_KEY") && a.Env.OpenAIURL == "" {
		return nil
	}
	client, err := a.model("score", a.Config.Models.Score, model.DefaultName)
	if err == nil {
		a.Pipeline.Model = client
	}
	return err
}

// model builds one step's client. settings may be nil.
func (a *App) model(step string, settings *model.Settings, defaultName string) (*model.Client, error) {
	c := model.Config{Settings: *cmp.Or(settings, &model.Settings{})}
	c.Name = cmp.Or(c.Name, defaultName)
	usual := cmp.Or(a.Env.OpenAIURL, model.BaseURL)
	c.BaseURL = cmp.Or(c.BaseURL, usual)
	var err error
	switch {
	case c.KeyEnv != "":
		c.Key, err = a.Env.Require(c.KeyEnv)
	case c.BaseURL == model.BaseURL:
		c.Key, err = a.Env.Require("OPENAI_API_KEY")
	case c.BaseURL == usual: // any other server is never sent this key
		c.Key, err = a.Env.Secret("OPENAI_API_KEY")
	}
	server, errURL := url.Parse(c.BaseURL)
	if errURL != nil || server.Host == "" {
		return nil, fmt.Errorf("models.%s: its base URL must be like http://localhost:11434/v1", step)
	}
	if f := c.MaxTokensField; f != "" && f != "max_tokens" && f != "max_completion_tokens" || c.Concurrency < 0 || c.MaxTokens < 0 || c.Dimensions < 0 {
		err = errors.New("max_tokens_field is max_tokens or max_completion_tokens, and numbers are 0 or more")
	}
	c.Gate = a.modelGate(server.Host)
	client := model.New(c)
	if err == nil && a.Config.Budget.USD != nil && !client.Priced() {
		err = fmt.Errorf(`budget.daily_model_usd needs the prices of %s; add "prices: {input: …, output: …}" in dollars per million tokens`, c.Name)
	}
	if err != nil {
		return nil, fmt.Errorf("models.%s: %w", step, err)
	}
	a.check("model "+c.Name+" ("+step+")", client.Check)
	return client, nil
}

// modelGate gives the steps that use one server one rate limit. Each step is
// paused alone, so that a refused brief never stops the scoring.
func (a *App) modelGate(host string) *remote.Gate {
	if a.modelGates[host] == nil {
		a.modelGates[host] = a.gate("model")
	}
	return a.modelGates[host].Branch(host, math.Inf(1))
}
