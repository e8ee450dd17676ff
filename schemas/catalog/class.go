package catalog

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/words"
)

// A Class says what is at stake when a resource is deleted or replaced. It is empty for most types.
type Class string

// The classes.
const (
	Data     Class = "data"
	Cluster  Class = "cluster"
	Network  Class = "network"
	Zone     Class = "zone"
	Balancer Class = "balancer"
	Address  Class = "address"
	// Overwritten is a type whose creation takes the place of an object with the same name.
	Overwritten Class = "overwritten"
)

//go:embed classes.txt
var classesFile string

// A classification is one line of classes.txt.
type classification struct {
	class  Class
	name   string
	scope  Scope
	within []string
}

// classify returns false for a type that has no line.
func classify(id string) (classification, bool) {
	_, rest, found := strings.Cut(classesFile, "\n"+id+" ")
	if !found {
		return classification{}, false
	}
	line, _, _ := strings.Cut(rest, "\n")
	columns := strings.Fields(line)
	c := classification{class: Class(strings.Trim(columns[0], "-"))}
	if len(columns) > 2 {
		c.name, c.scope, c.within = columns[1], Scope(columns[2]), columns[3:]
	}
	return c, true
}

// withName returns a curation that has the classification's name, unless it has one of its own.
func (c curation) withName(from classification) *curation {
	if c.Name == "" {
		c.Name, c.Scope, c.Within = from.name, from.scope, from.within
	}
	return &c
}

// classesByLetters holds the types that have a class, under their names without separators.
var classesByLetters = sync.OnceValue(func() map[string]Class {
	classes := map[string]Class{}
	for line := range strings.Lines(classesFile) {
		if columns := strings.Fields(line); len(columns) > 1 && columns[0] != "#" && columns[1] != "-" {
			classes[words.Fold(columns[0])] = Class(columns[1])
		}
	}
	return classes
})

// classOnlyEntry describes a type that no provider's tables hold. It is nil unless the type has a class.
func classOnlyEntry(tool model.Tool, resourceType string) *Entry {
	for _, name := range openTofuGuesses(tool, resourceType) {
		if class := classesByLetters()[words.Fold(name)]; class != "" {
			return &Entry{ID: resourceType, Class: class, HoldsData: class == Data}
		}
	}
	return nil
}

// entryWithClass finds the class of a type that only Pulumi has by its name.
func (r *resourceType) entryWithClass(tool model.Tool) *Entry {
	entry := r.entry(tool)
	if r.opentofu != "" {
		return entry
	}
	if guessed := classOnlyEntry(tool, r.pulumi); guessed != nil {
		entry.Class, entry.HoldsData = guessed.Class, guessed.HoldsData
	}
	return entry
}

// openTofuGuesses returns the names that a type may have in classes.txt, but for case and underscores.
// Bridges and Upjet make a module or a group of the first words of a name, and a kind of the rest.
func openTofuGuesses(tool model.Tool, resourceType string) []string {
	short, key := splitType(tool, resourceType)
	for _, p := range providers() {
		if p.name(tool) == short && p.opentofu != "" {
			short = p.opentofu
			break
		}
	}
	switch parts := strings.Split(key, ":"); {
	case tool == model.Pulumi && len(parts) == 3:
		module, _, _ := strings.Cut(parts[1], "/")
		return []string{parts[0] + ":" + module + ":" + parts[2], short + strings.TrimPrefix(module, "index") + parts[2]}
	case tool == model.Crossplane && short != "":
		kind, group, _ := strings.Cut(key, ".")
		names := []string{short + group + kind}
		if prefix, differs := upjetGroups[group]; differs {
			names = append(names, short+prefix+kind)
		}
		return names
	}
	return []string{resourceType}
}

// upjetGroups gives the words that a group stands for, where they are not its own name.
var upjetGroups = map[string]string{
	"ec2": "", "network": "", "compute": "", "elbv2": "", "elb": "", "rds": "db", "ds": "directory_service", "kafka": "msk", "amp": "prometheus",
	"sql": "", "dbforpostgresql": "postgresql", "dbformysql": "mysql", "dbformariadb": "mariadb", "cache": "", "devices": "",
}
