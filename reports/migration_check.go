package reports

import (
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/analyze/migration"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/words"
)

// A MigrationCheckFormat writes the findings on a migration.
type MigrationCheckFormat func(w io.Writer, check *analyze.MigrationCheck, options Options) error

// MigrationCheckFormats returns the formats of findings. Those for CI leave the pairs out.
func MigrationCheckFormats() map[string]MigrationCheckFormat {
	formats := map[string]MigrationCheckFormat{}
	for name, format := range CheckFormats {
		formats[name] = func(w io.Writer, check *analyze.MigrationCheck, options Options) error {
			return format(w, check.Result, options)
		}
	}
	formats["table"] = migrationCheckTable
	formats["json"] = migrationCheckJSON
	return formats
}

type jsonPair struct {
	From      string  `json:"from"`
	To        *string `json:"to"`
	MatchedBy *string `json:"matched_by"`
	Stage     string  `json:"stage"`
}

func migrationCheckJSON(w io.Writer, check *analyze.MigrationCheck, _ Options) error {
	pairs := make([]jsonPair, len(check.Pairs))
	for i, pair := range check.Pairs {
		pairs[i] = jsonPair{From: pair.From.Address, Stage: migration.Stage(pair)}
		if pair.To != nil {
			pairs[i].To, pairs[i].MatchedBy = &pair.To.Address, &pair.MatchedBy
		}
	}
	return writeJSON(w, struct {
		jsonCheck
		Pairs []jsonPair `json:"pairs"`
	}{newJSONCheck(check.Result), pairs})
}

func migrationCheckTable(w io.Writer, check *analyze.MigrationCheck, options Options) error {
	t := newTerminal(w, check.Root, options)
	t.findings(check.Result)
	t.pairs(check.Pairs)
	t.coverage(check.Result)
	t.hanging("", "note:", "an offline check cannot prove a no-op; "+proof(check.Projects[len(check.Projects)-1].Tool)+" does")
	t.closing(check.Result, findingCounts(check.Result))
	return t.Flush()
}

// pairs prints how far each has come: as a table if that fits, and otherwise by stage.
func (t *terminal) pairs(pairs []*model.Pair) {
	header := []string{"From", "To", "Matched by", "Stage"}
	var rows [][]string
	byStage := map[string][]string{}
	for _, pair := range pairs {
		stage := migration.Stage(pair)
		// What stays in its state does not move.
		if pair.MatchedBy == "address" && stage == "imported" {
			continue
		}
		rows = append(rows, []string{pairedName(pair.From), pairedName(pair.To), strings.ReplaceAll(pair.MatchedBy, "_", " "), stage})
		byStage[stage] = append(byStage[stage], pair.From.Address)
	}
	switch {
	case len(rows) == 0:
	case t.Verbose || tableWidth(header, rows) <= t.width():
		t.table(header, rows)
	default:
		for _, stage := range slices.Sorted(maps.Keys(byStage)) {
			t.hanging("", stage+":", words.Count(len(byStage[stage]), "resource"))
			t.names(byStage[stage], mostListed)
		}
		t.hanging("", "note:", "--verbose shows each pair, and how it was matched")
	}
}

func proof(tool model.Tool) string {
	switch tool {
	case model.Pulumi:
		return "pulumi preview --refresh --expect-no-changes"
	case model.Crossplane:
		return "comparing status.atProvider with spec.forProvider, while Observe-only,"
	default:
		return "tofu plan -detailed-exitcode"
	}
}

func pairedName(resource *model.Resource) string {
	if resource == nil {
		return ""
	}
	return plain(model.WithoutStack(resource.Address))
}
