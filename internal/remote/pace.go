package remote

import (
	"math"
	"time"
)

const (
	// margin keeps network jitter from pushing one call too many into a vendor's window.
	margin = 0.98
	// A refusal cuts the rate by backOff. It levels off at the refused rate after regain and then
	// climbs ever faster, as TCP's CUBIC does, so a real limit is seldom hit and a passing one is soon forgotten.
	backOff = 0.25
	regain  = 10 * time.Second
	slowest = 1
)

// pace is the rate at which to call: the configured one, or less after the vendor has refused it.
type pace struct {
	limit float64 // calls a second, 0 for any number

	refused   float64 // the rate at the last refusal, 0 if there was none
	refusedAt time.Time

	second         time.Time // the start of the second being counted
	calls, earlier int       // in this second and the one before
}

func (p *pace) rate(now time.Time) float64 {
	if p.refused == 0 {
		return p.limit * margin
	}
	rate := p.refused * (1 + backOff*math.Pow(now.Sub(p.refusedAt).Seconds()/regain.Seconds()-1, 3))
	if p.limit > 0 {
		return min(rate, p.limit*margin)
	}
	return rate
}

func (p *pace) interval(now time.Time) time.Duration {
	if rate := p.rate(now); rate > 0 {
		return time.Duration(float64(time.Second) / rate)
	}
	return 0
}

func (p *pace) sent(now time.Time) {
	if now.Sub(p.second) >= time.Second {
		p.second, p.earlier, p.calls = now, p.calls, 0
	}
	p.calls++
}

// throttled lowers the rate, once for all the calls that were in flight together.
func (p *pace) throttled(sent, now time.Time) {
	if !sent.After(p.refusedAt) {
		return
	}
	rate := float64(max(p.calls, p.earlier) + 1)
	if allowed := p.rate(now); allowed > 0 {
		rate = min(rate, allowed)
	}
	p.refused, p.refusedAt = max(rate, slowest), now
}
