package load

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
)

func TestBatchesBuildWhatTheWholeOverlayDoes(t *testing.T) {
	const bucket = "{apiVersion: s3.aws.upbound.io/v1beta1, kind: Bucket, metadata: {name: %s}, spec: {region: %s}}"
	merge := func(name string) string { return fmt.Sprintf(bucket, name, "merged") }
	const replace = `patch: '- {op: replace, path: /spec/region, value: replaced}'`
	cases := map[string]struct {
		base, overlay string
		batched       bool
	}{
		"names and labels":     {"", "namespace: shop\nnamePrefix: prod-\nlabels: [{pairs: {a: b}}]", true},
		"patches for one":      {"", "patches: [{patch: '" + merge("b-70") + "'}, {target: {name: b-3}, " + replace + "}]", true},
		"a patch for many":     {"", "patches: [{target: {name: 'b-.*0'}, " + replace + "}]", true},
		"a patch of documents": {"", `patches: [{patch: "` + merge("b-1") + `\n---\n` + merge("b-80") + `"}]`, true},
		"a generator":          {"", "configMapGenerator: [{name: settings, literals: [a=b]}]", true},
		"a renamed target":     {"nameSuffix: '0'", "patches: [{target: {name: b-80}, " + replace + "}]", true},
		"a patch by new name":  {"namePrefix: x-", "patches: [{patch: '" + merge("x-b-70") + "'}]", false},
		"a missing target":     {"", "patches: [{patch: '" + merge("none") + "'}]", false},
		"a clash":              {"", "patches: [{target: {name: b-1}, patch: '- {op: replace, path: /metadata/name, value: b-80}'}]", false},
		"lost annotations":     {"", "patches: [{target: {name: b-80}, patch: '- {op: add, path: /metadata/annotations, value: {a: b}}'}]", false},
		"a replacement":        {"", "replacements: [{source: {name: b-1, fieldPath: metadata.name}, targets: [{select: {kind: Bucket}, fieldPaths: [spec.region]}]}]", false},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			var archive strings.Builder
			archive.WriteString("-- prod/kustomization.yaml --\nresources: [pod.yaml, ../base, secret.yaml]\n" + c.overlay + "\n")
			archive.WriteString("-- prod/pod.yaml --\n{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {imagePullSecrets: [{name: s}], volumes: [{configMap: {name: settings}}]}}\n")
			archive.WriteString("-- prod/secret.yaml --\n{apiVersion: v1, kind: Secret, metadata: {name: s}}\n")
			archive.WriteString("-- base/kustomization.yaml --\nresources: [0.yaml, 1.yaml, 2.yaml]\n" + c.base + "\n")
			for i := range 90 {
				if i%30 == 0 {
					fmt.Fprintf(&archive, "-- base/%d.yaml --\n", i/30)
				}
				fmt.Fprintf(&archive, "---\n"+bucket+"\n", fmt.Sprint("b-", i), "base")
			}
			tree := sourcetest.Tree(t, archive.String())
			l := &loader{tree: tree, kustomizations: readKustomizations(tree)}
			o := &overlay{root: l.kustomizations["prod"]}
			o.include(l, o.root, nil)
			b := &build{loader: l, overlay: o, listed: o.resources()}
			if err := b.readPatches(&Environment{}); err != nil || o.buildErr != nil {
				t.Fatal(err, o.buildErr)
			}
			got, batched := b.runInBatches()
			if batched != c.batched {
				t.Fatalf("built in batches: %t, want %t", batched, c.batched)
			}
			if !batched {
				return
			}
			want, err := b.kustomize(nil)
			if err != nil {
				t.Fatal(err)
			}
			describe := func(p product) string { return fmt.Sprint(p.Fields, p.Locate(model.Path{"spec", "region"})) }
			if diff := cmp.Diff(want, got, cmp.Transformer("describe", describe)); diff != "" {
				t.Error(diff)
			}
		})
	}
}
