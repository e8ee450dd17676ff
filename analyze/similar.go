package analyze

import (
	"bytes"
	"path"
	"strings"
	"unicode"

	"github.com/iac-advisor/iac-advisor/internal/source"
)

// mostlyAlike is the similarity from which one text counts as an edit of another, as for git's renames.
const mostlyAlike = 0.5

// A content counts the lines of some files.
type content map[string]int

// contentOf leaves out spacing and comments, and the lines that hold only punctuation.
func contentOf(tree *source.Tree, files []string) content {
	lines := content{}
	for _, name := range files {
		text, _ := tree.Text(name)
		for line := range bytes.Lines(text) {
			compact := string(bytes.Join(bytes.Fields(line), nil))
			isComment := strings.HasPrefix(compact, "#") || strings.HasPrefix(compact, "//")
			if !isComment && strings.ContainsFunc(compact, unicode.IsLetter) {
				lines[compact]++
			}
		}
	}
	return lines
}

// similarity is the share of lines that both have, from 0 to 1.
func (c content) similarity(other content) float64 {
	shared, total := 0, 0
	for line, count := range c {
		shared += min(count, other[line])
		total += count
	}
	for _, count := range other {
		total += count
	}
	return 2 * float64(shared) / float64(max(total, 1))
}

// stageOf has the usual spellings of each stage.
var stageOf = map[string]string{
	"prod": "prod", "production": "prod", "prd": "prod",
	"dev": "dev", "development": "dev", "develop": "dev", "devel": "dev",
	"stage": "stage", "staging": "stage", "stg": "stage",
	"test": "test", "testing": "test", "tst": "test",
	"qa": "qa", "uat": "uat", "sandbox": "sandbox", "preprod": "preprod",
}

// words splits a name or a path, and spells each stage in one way.
func words(name string) []string {
	parts := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for i, part := range parts {
		if stage := stageOf[part]; stage != "" {
			parts[i] = stage
		}
	}
	return parts
}

// stage returns the last stage that a name or a path mentions, or "".
func stage(name string) string {
	last := ""
	for _, word := range words(name) {
		if stageOf[word] != "" {
			last = word
		}
	}
	return last
}

// sameFolderName reports whether two folders have one name, as in db and stacks/db, but not in dev/db and prod/db.
func sameFolderName(a, b string) bool { return path.Base(a) == path.Base(b) && !otherStage(a, b) }

func otherStage(a, b string) bool { return stage(a) != "" && stage(b) != "" && stage(a) != stage(b) }
