package app

// Research holds the research keys of a pipeline file.
type Research struct{}

// Researcher is what wireResearch builds.
type Researcher struct{}

func (a *App) wireResearch() error { return nil }
