package behavior

import "github.com/iac-advisor/iac-advisor/internal/model"

// Gaps holds one gap for each code and subject, which hides all that those like it do.
type Gaps struct {
	List  []model.Gap
	index map[[2]string]int
}

// Add merges gaps into the list.
func (g *Gaps) Add(gaps ...model.Gap) {
	if g.index == nil {
		g.index = map[[2]string]int{}
	}
	for _, gap := range gaps {
		key := [2]string{gap.Code, gap.Subject}
		if index, seen := g.index[key]; seen {
			g.List[index].Hides = append(g.List[index].Hides, gap.Hides...)
		} else {
			g.index[key] = len(g.List)
			g.List = append(g.List, gap)
		}
	}
}
