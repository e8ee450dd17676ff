package policies

import (
	"context"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// InMigration reports whether a rule judges a migration. double-ownership has a clause for one.
func (r Rule) InMigration() bool { return r.Scope == MigrationScope || r.ID == "double-ownership" }

// JudgeMigration runs the migration rules on the pairs between two sides.
func (s *Set) JudgeMigration(ctx context.Context, from, to *Input, pairs []*model.Pair, obstacles []model.Obstacle) ([]Verdict, error) {
	rules := slices.DeleteFunc(slices.Clone(s.rules), func(rule Rule) bool { return !rule.InMigration() })
	// The built-in rules read neither the common form of a resource nor what comes with it.
	hasCustom := slices.ContainsFunc(rules, func(rule Rule) bool { return rule.custom })
	shown := selecting(func(field string) bool { return hasCustom || !slices.Contains(commonFields, field) })
	return s.judge(ctx, string(MigrationScope), rules, shown, func(doc *document) object {
		return doc.migration(from, to, pairs, obstacles)
	})
}

func (d *document) migration(from, to *Input, pairs []*model.Pair, obstacles []model.Obstacle) object {
	source, target := part{d, from, "from/"}, part{d, to, "to/"}
	return object{
		"version": inputVersion, "from": source.side(), "to": target.side(),
		"pairs":     listOf(d.terms, pairs, func(pair *model.Pair) any { return pairOf(pair, source, target) }),
		"obstacles": listOf(d.terms, obstacles, target.obstacle),
	}
}

func (p part) side() object {
	fields := p.project()
	fields["environment"] = p.input.Graph.Environment
	fields["failed"] = p.input.Graph.Failed
	return fields
}

func (p part) obstacle(o model.Obstacle) any {
	ref := p.register("obstacle:"+o.Location.String()+":"+o.Message, &subject{address: o.Subject, source: model.Source{Location: o.Location}})
	return object{"ref": ref, "topic": o.Topic, "message": o.Message, "fix": o.Fix, "blocks": o.Blocks}
}

func pairOf(pair *model.Pair, source, target part) object {
	fields := object{
		// What only a state remembers has its place in that file, and none in the base.
		"from": source.resource(pair.From, pair.Departure != "" && pair.From.Recorded == nil), "to": nil,
		"departure": string(pair.Departure), "matched_by": pair.MatchedBy, "configured": pair.Configured,
		"doubt": pair.Doubt, "expected_type": pair.Expected,
		"from_id": pair.FromID, "to_id": pair.ToID, "adopts": pair.Adopts, "other_id": pair.OtherID, "no_import": pair.NoImport,
		"candidates": listOf(target.terms, pair.Candidates, func(r *model.Resource) any { return target.identity(r, false) }),
		"unignored":  pair.Unignored,
		"unmarked":   listOf(target.terms, pair.Unmarked, func(path model.Path) any { return path }),
		"differences": listOf(target.terms, pair.Differences, func(d model.Difference) any {
			return object{
				"path": d.Path, "from_path": d.FromPath, "from": d.From, "to": d.To, "auto_named": d.AutoNamed, "forces": d.Forces,
				"default_tags": d.DefaultTags,
			}
		}),
	}
	if pair.To != nil {
		fields["to"] = target.resource(pair.To, false)
	}
	return fields
}
