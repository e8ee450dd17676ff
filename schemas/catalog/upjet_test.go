package catalog

import (
	"testing"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

func TestUpjetKindsThatHoldDataHaveTheirTypesEntry(t *testing.T) {
	for _, p := range providers() {
		if p.tables == nil {
			continue
		}
		for name := range p.tables().upjet {
			kind := p.tables().upjet.of(name)
			if p.tables().curated.of(name) != nil {
				t.Errorf("%s is curated, so its kind belongs with its other keys", name)
			}
			for _, scope := range []string{".upbound.io", ".m.upbound.io"} {
				entry := mustLookup(t, model.Crossplane, kind.Crossplane+"."+p.crossplane+scope)
				if entry.ID != name || !entry.HoldsData {
					t.Errorf("%s%s is %s, which holds data: %t", kind.Crossplane, scope, entry.ID, entry.HoldsData)
				}
			}
			if classified, _ := classify(name); kind.ExternalName == "name" && classified.name == "" {
				t.Errorf("%s has no name to be its external one", name)
			}
		}
	}
	if entry := mustLookup(t, model.Crossplane, "Cluster.kusto.azure.m.upbound.io"); entry.NameField != ExternalNameField || len(entry.ForceNew) == 0 {
		t.Errorf("a Kusto cluster is named by %s, and is replaced by %v", entry.NameField, entry.ForceNew)
	}
}
