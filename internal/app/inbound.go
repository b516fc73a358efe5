package app

// Inbound holds the inbound keys of a pipeline file.
type Inbound struct{}

// Front is what wireInbound builds.
type Front struct{}

func (a *App) wireInbound() error { return nil }

// HasForms reports whether demo requests can arrive by a form.
func (Inbound) HasForms() bool { return false }
