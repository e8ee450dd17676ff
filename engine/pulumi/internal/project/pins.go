package project

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// A lockFormat finds provider SDKs in one kind of file. Its pattern captures a name and a version.
type lockFormat struct {
	runtime, file string
	pattern       *regexp.Regexp
}

// lockFormats has the exact formats of each runtime before those that hold ranges.
var lockFormats = sync.OnceValue(func() []lockFormat {
	const (
		npm       = `@pulumi(?:verse)?/([a-z0-9-]+)`
		pypi      = `pulumi(?:verse)?[-_]([a-z0-9_-]+)`
		tomlLock  = `name = "` + pypi + `"\s+version = "([^"]+)"`
		specifier = `(?m)(?:^|["'])\s*` + pypi + `(?:\[\w+\])?[ \t]*((?:[=<>~!]|\()[^#\r\n]*)`
	)
	format := func(runtime, file, pattern string) lockFormat {
		return lockFormat{runtime, file, regexp.MustCompile(pattern)}
	}
	return []lockFormat{
		format("nodejs", "package-lock.json", npm+`":\s*\{\s*"version":\s*"([^"]+)"`),
		format("nodejs", "yarn.lock", npm+`@[^\n]*\n\s+version:? "?([^"\s]+)`),
		format("nodejs", "pnpm-lock.yaml", npm+`[@/](\d[\w.+-]*)`),
		format("nodejs", "bun.lock", `\["`+npm+`@([^"]+)"`),
		format("nodejs", "package.json", npm+`":\s*"([^"]+)"`),
		format("python", "uv.lock", tomlLock),
		format("python", "poetry.lock", tomlLock),
		format("python", "requirements.txt", specifier),
		format("python", "pyproject.toml", specifier),
		format("go", "go.mod", `github\.com/pulumi(?:verse)?/pulumi-([a-z0-9-]+)/sdk\S* (v\S+)`),
	}
})

// Pins returns the versions of the provider SDKs from the nearest lock file, or else manifest.
// The base runs on the working tree's packages, so only these show that an SDK changed.
func (p *Project) Pins() []model.Pin {
	for _, format := range lockFormats() {
		if format.runtime != p.Runtime {
			continue
		}
		for dir := p.Main; ; dir = path.Dir(dir) {
			if pins := p.pinsIn(path.Join(dir, format.file), format.pattern); len(pins) > 0 {
				return pins
			}
			if dir == "." || dir == ".." {
				break
			}
		}
	}
	return nil
}

func (p *Project) pinsIn(file string, pattern *regexp.Regexp) []model.Pin {
	if !p.Tree.Has(file) {
		return nil
	}
	content, _ := p.Tree.Text(file)
	text := string(content)
	versions := map[string][]string{}
	lines := map[string]int{}
	for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
		name := strings.ReplaceAll(text[match[2]:match[3]], "_", "-")
		if versions[name] == nil {
			lines[name] = source.LineAt(content, match[2])
		}
		versions[name] = append(versions[name], strings.Trim(text[match[4]:match[5]], ` "',\`))
	}
	// The core SDK creates nothing, so its version changes no resource.
	delete(versions, "pulumi")
	var pins []model.Pin
	for _, name := range slices.Sorted(maps.Keys(versions)) {
		slices.Sort(versions[name])
		pins = append(pins, model.Pin{
			Name: "the " + name + " SDK", Version: strings.Join(slices.Compact(versions[name]), ", "), Provider: name,
			Location: model.Location{File: file, Line: lines[name], Column: 1},
		})
	}
	return pins
}
