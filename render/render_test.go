package render_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/iac-advisor/iac-advisor/render"
)

const exampleXR = `
apiVersion: example.org/v1
kind: Store
metadata: {name: invoices}
spec: {region: eu-west-1}
`

const exampleComposition = `
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: store}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: Store}
  mode: Pipeline
  pipeline:
  - step: resources
    functionRef: {name: function-patch-and-transform}
    input:
      apiVersion: pt.fn.crossplane.io/v1beta1
      kind: Resources
      resources:
      - name: bucket
        base: {apiVersion: s3.aws.upbound.io/v1beta2, kind: Bucket}
        patches:
        - {fromFieldPath: spec.region, toFieldPath: spec.forProvider.region}
`

func ExampleRender() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	request := render.Request{XR: filepath.Join(dir, "xr.yaml"), Composition: filepath.Join(dir, "composition.yaml")}
	for file, content := range map[string]string{request.XR: exampleXR, request.Composition: exampleComposition} {
		if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
			log.Panic(err)
		}
	}

	result, err := render.Render(context.Background(), request)
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(result.Resource("bucket")["spec"])
	// Output: map[forProvider:map[region:eu-west-1]]
}
