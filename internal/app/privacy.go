package app

// Privacy holds the privacy keys of a pipeline file.
type Privacy struct{}

// Guard is what wirePrivacy builds.
type Guard struct{}

func (a *App) wirePrivacy() error { return nil }
