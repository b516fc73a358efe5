// Package app reads the settings and wires everything together. It is the only
// package that knows every vendor.
package app

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/internal/remote"
	"github.com/leadline/leadline/lead"
	"github.com/leadline/leadline/tasks"
	"github.com/leadline/leadline/worker"
)

// App is one process's view of an installation.
type App struct {
	Env    Env
	Config Config
	Log    *slog.Logger
	// Store says where the ledger is, without a password.
	Store  string
	Ledger *ledger.Ledger

	// The rest is set by Wire.
	Broker   *tasks.Broker
	Pipeline *enrich.Pipeline
	Worker   *worker.Worker
	Researcher
	Guard
	Front
	// Checks try each vendor in use without spending or writing.
	Checks []Check

	gates      remote.Gates
	modelGates map[string]*remote.Gate
}

// Check is a free test of one part of the setup.
type Check struct {
	Name string
	Run  func(context.Context) (advice []string, err error)
}

// Open reads the settings and opens the ledger, which is all that reading commands need.
// configPath may be empty.
func Open(ctx context.Context, environ []string, configPath string, log *slog.Logger) (*App, error) {
	env, err := ReadEnv(environ)
	if err != nil {
		return nil, err
	}
	config, err := LoadConfig(cmp.Or(configPath, env.Config))
	if err != nil {
		return nil, err
	}
	a := &App{Env: env, Config: config, Log: log}
	return a, a.openLedger(ctx)
}

func (a *App) openLedger(ctx context.Context) error {
	address, err := a.Env.Secret("LEADLINE_DATABASE_URL")
	switch shared := a.Env.Has("LEADLINE_REDIS_URL"); {
	case err != nil:
		return err
	case address != "" && !shared:
		return errors.New("LEADLINE_DATABASE_URL needs LEADLINE_REDIS_URL: processes that share a ledger must share the queue and the rate limits")
	case address != "":
		a.Store = "PostgreSQL"
		a.Ledger, err = ledger.OpenPostgres(ctx, address)
		return err
	case shared:
		return errors.New("LEADLINE_REDIS_URL needs LEADLINE_DATABASE_URL: other machines cannot read a SQLite ledger")
	}
	if a.Store = cmp.Or(a.Env.DataDir, a.Config.Resolve(a.Config.DataDir)); a.Store == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return fmt.Errorf("set LEADLINE_DATA_DIR: %w", err)
		}
		a.Store = filepath.Join(home, ".leadline")
	}
	a.Ledger, err = ledger.OpenSQLite(ctx, a.Store)
	return err
}

// Observer hears of every call to a vendor.
type Observer = remote.Observer

// Wire builds the pipeline, the destinations and the worker. It calls no vendor,
// and reports every mistake in the settings at once. observe may be nil.
func (a *App) Wire(observe Observer) error {
	a.gates, a.modelGates = remote.Gates{Observe: observe, KeepForLive: a.Config.HasForms()}, map[string]*remote.Gate{}
	budget := a.Config.Budget
	if a.Config.HasForms() {
		budget.Reserved = remote.LiveShare
	}
	if err := a.connect(); err != nil {
		return err
	}
	rubric, errRubric := a.rubric()
	routes, errRoutes := a.routes()
	facts := slices.Concat(rubric.Facts(), a.Config.BriefFacts())
	for _, r := range routes {
		facts = slices.Concat(facts, r.When.Facts(), r.Destination.Facts())
	}
	a.Pipeline = &enrich.Pipeline{
		Rubric: rubric, Profile: a.Config.Profile,
		KeepFacts: time.Duration(a.Config.Cache.Facts), KeepMisses: time.Duration(a.Config.Cache.Misses),
	}
	for _, host := range a.Config.FreeMail {
		a.Pipeline.FreeMail = append(a.Pipeline.FreeMail, lead.Domain(host))
	}
	a.Worker = &worker.Worker{
		Ledger: a.Ledger, Broker: a.Broker, Pipeline: a.Pipeline, Routes: routes, Budget: budget, Log: a.Log,
		Self: ledger.Worker{ID: rand.Text(), Pipeline: a.Config.Digest()},
	}
	return errors.Join(errRubric, errRoutes, a.wireSources(facts), a.wireModel(), a.wireResearch(), a.wirePrivacy(), a.wireInbound(), a.checkLimits(), a.checkRefresh())
}

func (a *App) connect() error {
	address, err := a.Env.Secret("LEADLINE_REDIS_URL")
	if err != nil {
		return err
	}
	if address == "" {
		a.Broker = tasks.Embedded()
		return nil
	}
	if a.Broker, err = tasks.Connect(address); err != nil {
		return fmt.Errorf("LEADLINE_REDIS_URL: %w", err)
	}
	a.gates.Slots = remote.RedisSlots{Client: a.Broker.Client, Prefix: "leadline:" + a.Ledger.ID + ":slot:"}
	a.check("redis", func(ctx context.Context) error { return a.Broker.Client.Ping(ctx).Err() })
	return nil
}

func (a *App) check(name string, run func(context.Context) error) {
	a.Checks = append(a.Checks, Check{name, func(ctx context.Context) ([]string, error) { return nil, run(ctx) }})
}

// Close closes the ledger and the queue.
func (a *App) Close() error {
	var err error
	if a.Broker != nil {
		err = a.Broker.Close()
	}
	return errors.Join(err, a.Ledger.Close())
}
