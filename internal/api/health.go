package api

import (
	"context"
	"net/http"
	"time"
)

const probeTime = 2 * time.Second

type health struct {
	Status string `json:"status"`
	Queue  string `json:"queue,omitempty"`
}

func (a *API) health(w http.ResponseWriter, _ *http.Request) error {
	reply(w, http.StatusOK, health{Status: "ok"})
	return nil
}

// ready depends on the ledger alone. Without Redis leads are still accepted,
// and a load balancer that turned them away would lose those that are never sent again.
func (a *API) ready(w http.ResponseWriter, r *http.Request) error {
	ctx, cancel := context.WithTimeout(r.Context(), probeTime)
	defer cancel()
	if err := a.service.Ledger.Ping(ctx); err != nil {
		return err
	}
	state := health{Status: "ok", Queue: "ok"}
	if a.service.Broker.Client.Ping(ctx).Err() != nil {
		state.Queue = "unreachable"
	}
	reply(w, http.StatusOK, state)
	return nil
}
