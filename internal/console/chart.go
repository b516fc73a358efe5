package console

import (
	"time"

	"github.com/leadline/leadline/lead"
)

// tierBar is one row of the chart of tiers.
type tierBar struct {
	Tier lead.Tier
	// Leads out of Total have the tier.
	Leads, Total int
}

func (b tierBar) Percent() float64 { return 100 * float64(b.Leads) / float64(b.Total) }

// tierBars is empty until a lead has been scored.
func tierBars(tiers map[lead.Tier]int) (bars []tierBar) {
	total := 0
	for _, n := range tiers {
		total += n
	}
	if total == 0 {
		return nil
	}
	for _, tier := range lead.Tiers() {
		bars = append(bars, tierBar{tier, tiers[tier], total})
	}
	return bars
}

// dayChart is a column for each day, oldest first.
type dayChart struct {
	Days        []dayColumn
	Total, Peak int
}

type dayColumn struct {
	Date  time.Time
	Leads int
	// Height is a percentage of the tallest.
	Height int
}

func newDayChart(first time.Time, days int, daily map[string]int) (chart dayChart) {
	for i := range days {
		date := first.AddDate(0, 0, i)
		n := daily[date.Format(time.DateOnly)]
		chart.Days, chart.Total, chart.Peak = append(chart.Days, dayColumn{Date: date, Leads: n}), chart.Total+n, max(chart.Peak, n)
	}
	for i, day := range chart.Days {
		if day.Leads > 0 {
			chart.Days[i].Height = max(2, 100*day.Leads/chart.Peak) // a quiet day still shows
		}
	}
	return chart
}

func (c dayChart) Today() dayColumn { return c.Days[len(c.Days)-1] }
