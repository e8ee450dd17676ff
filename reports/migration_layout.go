package reports

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// byBlock puts a block of HCL in the place of its instances.
func byBlock(addresses []string) []string {
	var names []string
	for _, instances := range groupBy(addresses, engine.BlockOf) {
		name := instances[0]
		if len(instances) > 1 {
			name = fmt.Sprintf("%s (%d)", engine.BlockOf(name), len(instances))
		}
		names = append(names, name)
	}
	return names
}

// names prints some of a list of addresses, or all of it if that is asked for.
func (t *terminal) names(addresses []string, most int) {
	if t.Verbose {
		most = len(addresses)
	} else if len(addresses) > most {
		addresses = byBlock(addresses)
	}
	if len(addresses) > 0 {
		t.indented("    ", faint, someOf(mapStrings(addresses, model.WithoutStack), most))
	}
}

func (t *terminal) indented(margin string, s style, text string) {
	for _, line := range t.fitted(text, margin) {
		t.printf("%s%s\n", margin, t.paint(s, line))
	}
}

// fitted wraps users' text for a margin, and also breaks a word that is longer than a line, as an id may be.
func (t *terminal) fitted(text, margin string) []string {
	width := max(t.width()-len(margin), 1)
	var lines []string
	for _, line := range wrap(plain(text), width) {
		for part := range slices.Chunk([]rune(line), width) {
			lines = append(lines, plain(string(part)))
		}
	}
	return lines
}

// shellWord matches an argument of a command, with any quoted spaces in it, and the flag that it belongs to.
var shellWord = regexp.MustCompile(`(?:--only |--base |--state )?(?:'[^']*'|\\.|\S)+`)

// commands prints each after a label, and continues a long one on further lines as a shell would read it.
func (t *terminal) commands(label string, commands []string) {
	margin := strings.Repeat(" ", len(label))
	for _, command := range commands {
		line := label
		for i, word := range shellWord.FindAllString(plain(command), -1) {
			if i > 0 && len(line+word+` \`) > t.width() {
				t.printf("%s\\\n", line)
				line = margin + "  "
			}
			line += word + " "
		}
		t.printf("%s\n", strings.TrimSuffix(line, " "))
		label = margin
	}
}
