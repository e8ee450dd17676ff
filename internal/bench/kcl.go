package main

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"os"
	"strings"
)

var (
	//go:embed kcl/app.k
	kclProgram string
	//go:embed kcl/server.py
	kclServer string
)

const (
	kclCompositions  = 5
	kclComposedPerXR = 6
)

const kclStatusText = `          status:
            type: object
            properties:
              address: {type: string}
`

const kclCompositionText = `apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: app%[1]d}
spec:
  compositeTypeRef: {apiVersion: bench.example.org/v1, kind: App%[1]d}
  mode: Pipeline
  pipeline:
  - step: resources
    functionRef: {name: function-kcl}
    input:
      apiVersion: krm.kcl.dev/v1alpha1
      kind: KCLInput
      spec:
        source: |
          %[2]s
`

const kclFunctionText = `apiVersion: pkg.crossplane.io/v1
kind: Function
metadata: {name: function-kcl}
spec: {package: "xpkg.crossplane.io/crossplane-contrib/function-kcl:v0.12.2"}
`

func (b *bench) kcl(ctx context.Context) error {
	count := b.size(200)
	files := differentXRs(count, kclCompositions)
	files["functions.yaml"] = kclFunctionText
	for i := range kclCompositions {
		files[fmt.Sprintf("apis/%d/definition.yaml", i)] = fmt.Sprintf(xrdText, i) + kclStatusText
		files[fmt.Sprintf("apis/%d/composition.yaml", i)] = fmt.Sprintf(kclCompositionText, i, strings.ReplaceAll(kclProgram, "\n", "\n          "))
	}
	dir, err := b.write("kcl", files)
	if err != nil {
		return err
	}
	title := fmt.Sprintf("%d XRs on %d Compositions of %d lines of KCL; in place of function-kcl, a small server on the same KCL runtime is already running",
		count, kclCompositions, strings.Count(kclProgram, "\n"))
	python := cmp.Or(os.Getenv("IAC_ADVISOR_PYTHON"), "python3")
	return b.compareWithRender(ctx, title, ours(b.binary, ourLabel, dir, count*kclComposedPerXR), count, python, "-c", kclServer)
}
