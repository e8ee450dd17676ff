package survey

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/cluster"
	"github.com/iac-advisor/iac-advisor/render/internal/function"
	"github.com/iac-advisor/iac-advisor/render/internal/manifest"
	"github.com/iac-advisor/iac-advisor/render/internal/reconcile"
)

// A prior is what the base has left in the cluster. Without a base it is empty.
type prior struct {
	graph *model.Graph
	// composed holds the resources of each XR, and compositionOf the name of its Composition.
	composed      map[string]map[string]function.Object
	compositionOf map[string]string
	digests       map[string]map[string]bool
	// files holds the file of each XR and plain managed resource, by address.
	files map[string]string
}

func newPrior(base *model.Graph) *prior {
	p := &prior{
		graph: base, composed: map[string]map[string]function.Object{}, compositionOf: map[string]string{},
		digests: map[string]map[string]bool{}, files: map[string]string{},
	}
	if base == nil {
		return p
	}
	for _, r := range base.Resources {
		xr, composed := r.Details["xr"].(string)
		if !composed {
			p.files[r.Address] = r.Location.File
			continue
		}
		if p.composed[xr] == nil {
			p.composed[xr] = map[string]function.Object{}
		}
		if p.compositionOf[xr], _ = r.Details["composition"].(string); !r.Uncertain {
			p.composed[xr][r.Name] = r.Inputs
		}
	}
	for _, d := range base.Declarations {
		switch name := function.Get[string](d.Inputs, "metadata", "name"); d.Kind {
		case "xr":
			p.files[d.Name] = d.Location.File
		case "composition":
			if p.digests[name] == nil {
				p.digests[name] = map[string]bool{}
			}
			p.digests[name][function.Get[string](d.Details, "digest")] = true
		}
	}
	return p
}

func (p *prior) existing(xr *reconcile.XR) map[string]function.Object { return p.composed[xr.Address] }

// changed reports whether the base has a Composition in another form.
func (p *prior) changed(c *cluster.Composition) bool {
	return p.digests[c.Name] != nil && !p.digests[c.Name][digest(c)]
}

func digest(c *cluster.Composition) string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(c.Object.Fields["spec"])
	for _, step := range c.Steps {
		if step.Outline.Program != nil {
			hash.Write([]byte(step.Outline.Program.Text))
		}
	}
	return hex.EncodeToString(hash.Sum(nil)[:12])
}

// addresses gives each object its own. The kind takes its group where two groups share it. Copies
// of one object, meant for different clusters, take their file's name, all but the one that had the
// plain address in the base or else comes first.
func (p *prior) addresses(objects []*manifest.Object) map[*manifest.Object]string {
	groups := map[string]string{}
	for _, o := range objects {
		if group, seen := groups[o.Kind]; !o.IsCrossplane() {
			continue
		} else if seen && group != o.Group() {
			groups[o.Kind] = "*"
		} else {
			groups[o.Kind] = o.Group()
		}
	}
	plain := func(o *manifest.Object) string {
		grouped := o.Kind + "." + o.Group() + strings.TrimPrefix(o.Address(), o.Kind)
		// An address must not change merely because another group came or went.
		if p.files[grouped] != "" || groups[o.Kind] == "*" && p.files[o.Address()] != o.File() {
			return grouped
		}
		return o.Address()
	}
	addresses, taken := make(map[*manifest.Object]string, len(objects)), map[string]bool{}
	assign := func(o *manifest.Object, address string, allowed bool) {
		if allowed && addresses[o] == "" && !taken[address] {
			addresses[o], taken[address] = address, true
		}
	}
	for _, o := range objects {
		assign(o, plain(o), p.files[plain(o)] == o.File())
		assign(o, plain(o)+"@"+o.File(), p.files[plain(o)+"@"+o.File()] != "")
	}
	for _, o := range objects {
		assign(o, plain(o), !isSnapshot(o))
		if addresses[o] == "" {
			addresses[o] = plain(o) + "@" + o.File()
		}
	}
	return addresses
}
