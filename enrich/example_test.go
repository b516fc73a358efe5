package enrich_test

import (
	"context"
	"fmt"
	"log"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/enrich/score"
	"github.com/leadline/leadline/enrich/table"
	"github.com/leadline/leadline/lead"
)

// The pipeline needs no queue or database. Add apollo.New, pdl.New or website.New to ask more providers.
func Example() {
	accounts, err := table.Open("../examples/invented-companies.csv")
	if err != nil {
		log.Fatal(err)
	}
	rubric, err := score.New(score.Default(true, false))
	if err != nil {
		log.Fatal(err)
	}
	pipeline := enrich.Pipeline{Providers: []enrich.Provider{accounts}, Rubric: rubric}

	leads := []lead.Lead{
		{Email: "ines@kranwerk.example", Title: "Head of Fleet"},
		{Email: "tom@pipewren.example", Title: "Engineer"},
		{Email: "sam@unlisted.example"},
	}
	for _, result := range pipeline.Enrich(context.Background(), leads, enrich.Options{}) {
		if result.Err != nil {
			log.Fatal(result.Err)
		}
		fmt.Println(result.Record.Lead.Email, result.Record.Status, result.Record.Score.Tier)
	}
	// Output:
	// ines@kranwerk.example enriched hot
	// tom@pipewren.example enriched cold
	// sam@unlisted.example not_found unknown
}
