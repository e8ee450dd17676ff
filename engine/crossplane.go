package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// DeletedXRDs returns a fact for each of the base's XRDs that is no sample, and whose name is not present.
func DeletedXRDs(base *model.Graph, present map[string]bool) []*model.Fact {
	var facts []*model.Fact
	for _, d := range base.Declarations {
		name, _ := catalog.Find(d.Inputs, model.Path{"metadata", "name"}).(string)
		kind, _ := catalog.Find(d.Inputs, model.Path{"spec", "names", "kind"}).(string)
		if d.Kind != "xrd" || d.Details["sample"] == true || present[name] {
			continue
		}
		facts = append(facts, &model.Fact{
			Address: "CompositeResourceDefinition/" + name, Source: model.Source{Location: inBase(d.Location)},
			Data: &model.XRDChange{Kind: kind, Change: "deleted", Problem: "is deleted", Certain: true},
		})
	}
	return facts
}

// globalServices are those of AWS whose managed resources take a region only to sign their requests.
var globalServices = []string{"budgets", "cloudfront", "globalaccelerator", "iam", "organizations", "route53", "waf"}

// refuseRedirection finds the changes after which a managed resource stands for another external
// resource. Its provider then looks for that one, and never again at the original.
func (c *comparison) refuseRedirection() {
	before, after := c.step.Before, c.step.After
	if after.Mode != model.Managed || after.Sample != "" || after.Provider.Name == "kubernetes" {
		return
	}
	_, group, _ := strings.Cut(after.Type, ".")
	service, _, _ := strings.Cut(group, ".")
	regional := after.Provider.Name == "aws" && !slices.Contains(globalServices, service)
	for i, change := range c.step.Changes {
		var was, now string
		switch path := change.Path.String(); {
		case path == "spec.forProvider.region" && regional:
			was, now = before.Provider.Region, after.Provider.Region
		case path == catalog.ExternalNameField && c.entry != nil && c.entry.IDIsName:
			was, now = c.entry.Name(before.Values), c.entry.Name(after.Values)
		case path == catalog.ExternalNameField:
			was, now = model.ScalarText(change.Was), model.ScalarText(change.Now)
		}
		if differs(was, now) {
			c.step.Changes[i].Forces, c.step.Changes[i].MayForce, c.step.Changes[i].Certain = false, false, true
			c.step.Changes[i].Refusal = fmt.Sprintf("Crossplane cannot move a resource from %q to %q, so its provider will fail, or make a new one and abandon the original", was, now)
		}
	}
}
