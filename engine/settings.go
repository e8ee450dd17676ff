package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// ownTags gives a resource's own field for each attribute that its provider's default tags end up in.
var ownTags = map[string]string{"tags_all": "tags", "tagsAll": "tags", "terraform_labels": "labels", "pulumiLabels": "labels"}

// compareSettings finds the changes that come from the configuration of the resource's provider.
func (c *comparison) compareSettings() {
	was, now := c.step.Before.Provider, c.step.After.Provider
	if was.DefaultTags != nil || now.DefaultTags != nil {
		for _, attribute := range slices.Sorted(maps.Keys(ownTags)) {
			c.compareDefaultTags(attribute)
		}
	}
	c.comparePlace("region", was.Region, now.Region)
	c.comparePlace("project", was.Account, now.Account)
}

func defaultTags(provider model.Provider, attribute string) any {
	if provider.DefaultTags == nil {
		return nil
	}
	tags, _ := model.Path{attribute}.In(withHidden(*provider.DefaultTags))
	return tags
}

// compareDefaultTags compares the default tags that the resource does not override, as if they were
// its own. To ignore its own tags is not to ignore them.
func (c *comparison) compareDefaultTags(attribute string) {
	before, after := defaultTags(c.step.Before.Provider, attribute), defaultTags(c.step.After.Provider, attribute)
	if c.before.Recorded {
		before = c.step.Before.Recorded[attribute]
	}
	if before == nil && (after == nil || c.before.Recorded) || c.field(model.Path{attribute}).Kind == model.UndeclaredField {
		return
	}
	field := model.Path{ownTags[attribute]}
	own, _ := field.In(withHidden(c.step.After.Values))
	resource := *c.step.After
	resource.Lifecycle.IgnoreChanges = nil
	trial := comparison{differ: c.differ, entry: c.entry, step: &model.Step{Before: c.step.Before, After: &resource}}
	trial.compare(field, withoutKeys(before, own), withoutKeys(after, own))
	for _, change := range trial.step.Changes {
		change.Path = model.Path{attribute}.Child(change.Path[1:]...)
		if matchesAny(c.step.After.Lifecycle.IgnoreChanges, change.Path) {
			continue
		}
		if unknown, is := own.(*model.Unknown); is && change.Certain {
			change.Certain = false
			change.Doubt = model.Doubt{Reason: fmt.Sprintf("%s is unknown offline, and may override %s", field, change.Path), Remedy: remedyFor(unknown.Origins)}
		}
		c.step.Changes = append(c.step.Changes, change)
	}
}

func withoutKeys(tags, others any) any {
	kept, isMap := tags.(map[string]any)
	if !isMap {
		return tags
	}
	overriding, _ := others.(map[string]any)
	kept = maps.Clone(kept)
	maps.DeleteFunc(kept, func(key string, _ any) bool { return overriding[key] != nil })
	return kept
}

// comparePlace compares the region or the project that a resource is in, which a field of its own
// gives, or else its provider.
func (c *comparison) comparePlace(name, was, now string) {
	path, provider := model.Path{name}, c.step.After.Provider.Name
	isField := func(change model.Change) bool { return slices.Equal(change.Path, path) }
	if was == "" || now == "" || !c.field(path).Computed || !slices.Contains([]string{"aws", "google", "gcp"}, provider) {
		return
	}
	c.placeIsField = true
	if matchesAny(c.step.After.Lifecycle.IgnoreChanges, path) {
		return
	}
	c.step.Changes = slices.DeleteFunc(c.step.Changes, isField)
	switch {
	case was == now:
	case c.step.After.IsSet(path):
		change := c.withEffect(model.Change{Path: path, Was: was, Now: now, Certain: true})
		// The aws provider adds the field to every regional type, and replaces for it in one place.
		if provider == "aws" {
			change.Forces, change.MayForce = true, false
		}
		c.step.Changes = append(c.step.Changes, change)
	default:
		c.remark = fmt.Sprintf("it stays in %s: the provider's %s holds only for new resources", was, name)
		if provider == "aws" {
			c.unseenForcing.Reason = "its provider now has another region, to which an update may move it"
		}
	}
}

// doubtPlace is for a provider that points elsewhere, and a type that does not record where it is.
// The refresh then finds nothing, or is denied.
func (c *comparison) doubtPlace() {
	step := c.step
	was, now := step.Before.Provider, step.After.Provider
	google := now.Name == "google" || now.Name == "gcp"
	global := google || now.Name == "aws" && c.entry != nil && strings.HasPrefix(c.entry.ID, "aws_iam_")
	moved := differs(was.Account, now.Account) && !google || differs(was.Region, now.Region) && !c.placeIsField && !global
	refused := c.neverReplaces && step.Refused
	if moved && !refused && (step.Action != model.Replace || !step.Certain) {
		unsettle(step, model.Doubt{Reason: "its provider now points at another account or region, where the run may create it anew and leave the original behind"})
	}
	step.Note = cmp.Or(step.Note, c.remark)
}
