package runner

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/monitor"
)

// A Pairing matches the resources of the main run with those of another.
type Pairing struct {
	// Twins gives each of the main run's resources its counterpart, if it has one.
	Twins map[*monitor.Registration]*monitor.Registration
	// Surplus holds the sites at which the other run made more resources.
	Surplus map[string]bool
}

// Site identifies the constructor call that made a resource.
func Site(r *monitor.Registration) string {
	return fmt.Sprint(r.Type, r.Frames[:min(len(r.Frames), 1)], r.Source.Location)
}

// Pair matches by URN, and what is left, whose names were computed from placeholders, by site.
func Pair(main, other *monitor.Record) Pairing {
	pairing := Pairing{map[*monitor.Registration]*monitor.Registration{}, map[string]bool{}}
	unmatched := make(map[string]*monitor.Registration, len(other.Resources))
	for _, r := range other.Resources {
		unmatched[other.Placeholders.Scrub(r.URN)] = r
	}
	var left []*monitor.Registration
	for _, r := range main.Resources {
		if key := main.Placeholders.Scrub(r.URN); unmatched[key] != nil {
			pairing.Twins[r] = unmatched[key]
			delete(unmatched, key)
		} else {
			left = append(left, r)
		}
	}
	bySite := map[string][]*monitor.Registration{}
	for _, r := range unmatched {
		bySite[Site(r)] = append(bySite[Site(r)], r)
	}
	for _, candidates := range bySite {
		slices.SortFunc(candidates, byURN)
	}
	slices.SortFunc(left, byURN)
	for _, r := range left {
		if candidates := bySite[Site(r)]; len(candidates) > 0 {
			pairing.Twins[r] = candidates[0]
			bySite[Site(r)] = candidates[1:]
		}
	}
	for site, candidates := range bySite {
		pairing.Surplus[site] = len(candidates) > 0
	}
	return pairing
}

func byURN(a, b *monitor.Registration) int { return cmp.Compare(a.URN, b.URN) }
