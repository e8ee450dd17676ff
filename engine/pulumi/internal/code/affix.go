package code

import (
	"regexp"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/words"
)

// An AffixTest asks whether a string starts or ends with a literal.
type AffixTest struct {
	Affix string
	AtEnd bool
	// subject is the name of the string, with the text of what is assigned to that name.
	subject string
}

// IsOf reports whether the string is named after a config key, or assigned from it.
func (t AffixTest) IsOf(key string) bool {
	for _, word := range flow().word.FindAllString(strings.ReplaceAll(t.subject, "-", "_"), -1) {
		if words.Fold(word) == words.Fold(strings.ReplaceAll(key, "-", "")) {
			return true
		}
	}
	return false
}

var affixCall = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:(\w+)\.(?i:(starts|ends)with)\(|strings\.Has(Prefix|Suffix)\([\w.]*?(\w+),)[\s(]*["']([^"'\\\n]+)["']`)
})

// AffixTests returns the tests in the statements at some places, and in the heads of the blocks around them.
func (x *Index) AffixTests(places []model.Location) []AffixTest {
	var tests []AffixTest
	for _, at := range places {
		f := x.file(at.File)
		for _, match := range affixCall().FindAllStringSubmatch(f.withBlockHeads(at.Line), -1) {
			name, side := match[1]+match[4], strings.ToLower(match[2]+match[3])
			test := AffixTest{Affix: match[5], AtEnd: side == "ends" || side == "suffix", subject: name}
			for _, b := range f.bindings() {
				if len(b.names) == 1 && b.names[0] == name {
					test.subject += " " + b.value
				}
			}
			tests = append(tests, test)
		}
	}
	return tests
}
