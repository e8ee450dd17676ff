package catalog

import (
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/words"
)

// bridgedEntry describes a type of an OpenTofu provider that Pulumi loads as it is, such as
// aws:index/sqsQueue:SqsQueue. Its fields have Pulumi's spelling, but Pulumi generates no name for it.
func bridgedEntry(tool model.Tool, token string) *Entry {
	name, rest, isBridged := strings.Cut(token, ":index/")
	if !isBridged || tool != model.Pulumi {
		return nil
	}
	member, _, _ := strings.Cut(rest, ":")
	found := findType(model.OpenTofu, strings.TrimSuffix(name, "-beta")+"_"+Snake(member))
	if found == nil {
		return nil
	}
	entry := found.entry(model.Pulumi)
	entry.AutoNamed, entry.DeletesFirst = found.entry(model.OpenTofu).AutoNamed, false
	return entry
}

// tokenIndexes hold the tokens of each Pulumi package by their folded module and name.
var tokenIndexes sync.Map

// FindToken returns the token of a Pulumi package whose module and name spell member, whatever
// their case and underscores: for aws and ec2_vpc, aws:ec2/vpc:Vpc. It returns "" if there is none.
func FindToken(name, member string) string {
	index, _ := tokenIndexes.LoadOrStore(name, sync.OnceValue(func() map[string]string { return indexTokens(name) }))
	return index.(func() map[string]string)()[words.Fold(member)]
}

func indexTokens(name string) map[string]string {
	index := map[string]string{}
	for _, p := range providers() {
		if p.pulumi != name || p.tables == nil {
			continue
		}
		for token := range p.tables().lines {
			if parts := strings.Split(token, ":"); len(parts) == 3 {
				module, _, _ := strings.Cut(parts[1], "/")
				index[words.Fold(strings.TrimPrefix(module, "index")+parts[2])] = token
			}
		}
	}
	return index
}
