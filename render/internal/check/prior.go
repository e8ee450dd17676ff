package check

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate"
)

// A prior is what the base has left in the cluster. Without a base it is empty.
type prior struct {
	graph *model.Graph
	// evaluation is nil unless the graph is one that this package made.
	*evaluation
	// xrs holds the XRs and claims of the repository, by address.
	xrs map[string]*model.Declaration
	// composed holds the resources of each XR, and compositionOf the name of its Composition.
	composed      map[string]map[string]function.Object
	compositionOf map[string]string
	digests       map[string][]string
	// nested holds, by the address prefix of each XR, those of the XRs that it composes.
	nested map[string][]string
	// files holds the file of each XR and plain managed resource, by address, and copies the
	// addresses that differ only in their files.
	files  map[string]string
	copies map[string][]string
}

// An evaluation is what a graph keeps for the evaluation of a change to it.
type evaluation struct {
	cluster *simulate.Cluster
	// rendered holds, for each Composition, a digest of what its synthetic XRs composed.
	rendered map[*load.Object]string
}

func newPrior(base *model.Graph) *prior {
	p := &prior{
		graph: base, composed: map[string]map[string]function.Object{}, compositionOf: map[string]string{},
		digests: map[string][]string{}, files: map[string]string{}, copies: map[string][]string{}, nested: map[string][]string{},
		xrs: map[string]*model.Declaration{},
	}
	if base != nil {
		p.evaluation, _ = base.Evaluation.(*evaluation)
		p.addResources(base.Resources)
		p.addDeclarations(base.Declarations)
	}
	return p
}

// addResources relies on a parent's resources coming before those of the XRs nested in it.
func (p *prior) addResources(resources []*model.Resource) {
	owners := map[string]string{}
	for _, r := range resources {
		xr, composed := r.Details["xr"].(string)
		if !composed {
			p.addFile(r.Address, r.Location.File)
			continue
		}
		owners[r.Address] = xr
		if p.composed[xr] == nil {
			p.composed[xr] = map[string]function.Object{}
			p.compositionOf[xr] = function.Text(r.Details, "composition")
			outer := owners[r.Parent] + "/"
			p.nested[outer] = append(p.nested[outer], xr+"/")
		}
		switch {
		case r.Uncertain:
		case r.Details["generated_name"] == true:
			p.composed[xr][r.Name] = function.WithPath(r.Inputs, model.Path{"metadata", "name"}, "")
		default:
			p.composed[xr][r.Name] = r.Inputs
		}
	}
}

func (p *prior) addDeclarations(declarations []*model.Declaration) {
	for _, d := range declarations {
		switch name := function.Text(d.Inputs, "metadata", "name"); d.Kind {
		case "xr":
			p.addFile(d.Name, d.Location.File)
			p.xrs[d.Name] = d
		case "composition":
			p.digests[name] = append(p.digests[name], function.Text(d.Details, "digest"))
		}
	}
}

func (p *prior) addFile(address, file string) {
	plain, _, _ := strings.Cut(address, "@")
	p.files[address] = file
	p.copies[plain] = append(p.copies[plain], address)
}

func (p *prior) existing(xr *simulate.XR) map[string]function.Object { return p.composed[xr.Address] }

// withNested adds to the address prefixes of XRs those of the XRs that were nested in them.
func (p *prior) withNested(prefixes []string) []string {
	seen := map[string]bool{}
	for i := 0; i < len(prefixes); i++ {
		if prefix := prefixes[i]; !seen[prefix] {
			seen[prefix] = true
			prefixes = append(prefixes, p.nested[prefix]...)
		}
	}
	return prefixes
}

// changed reports whether the base has a Composition in another form.
func (p *prior) changed(c *simulate.Composition) bool {
	return p.digests[c.Name] != nil && !slices.Contains(p.digests[c.Name], digest(c))
}

func digest(c *simulate.Composition) string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(c.Object.Fields["spec"])
	for _, step := range c.Steps {
		if step.Outline.Program != nil {
			hash.Write([]byte(step.Outline.Program.Text))
		}
		if step.Outline.Code != nil {
			for _, file := range step.Outline.Code.Files {
				hash.Write([]byte(file.Text))
			}
		}
	}
	return hex.EncodeToString(hash.Sum(nil)[:12])
}
