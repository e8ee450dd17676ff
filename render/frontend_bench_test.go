package render_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
)

const benchXRD = `-- apis/KIND/definition.yaml --
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata: {name: PLURAL.bench.example.org}
spec:
  group: bench.example.org
  names: {kind: KIND, plural: PLURAL}
  versions:
  - name: v1
    served: true
    referenceable: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [region, image]
            properties:
              region: {type: string}
              image: {type: string}
              size: {type: string, enum: [small, large], default: small}
              public: {type: boolean, default: false}
          status:
            type: object
            properties:
              arn: {type: string}
-- apis/KIND/composition.yaml --
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: PLURAL}
spec:
  compositeTypeRef: {apiVersion: bench.example.org/v1, kind: KIND}
  mode: Pipeline
  pipeline:
`

const benchPatches = `  - step: resources
    functionRef: {name: function-patch-and-transform}
    input:
      apiVersion: pt.fn.crossplane.io/v1beta1
      kind: Resources
      patchSets:
      - name: region
        patches: [{fromFieldPath: spec.region, toFieldPath: spec.forProvider.region}]
      resources:
      - name: topic
        base: {apiVersion: sns.aws.m.upbound.io/v1beta1, kind: Topic}
        patches:
        - {type: PatchSet, patchSetName: region}
        - {type: ToCompositeFieldPath, fromFieldPath: status.atProvider.arn, toFieldPath: status.arn}
      - name: queue
        base: {apiVersion: sqs.aws.m.upbound.io/v1beta1, kind: Queue}
        patches:
        - {type: PatchSet, patchSetName: region}
        - fromFieldPath: spec.size
          toFieldPath: spec.forProvider.delaySeconds
          transforms: [{type: map, map: {small: 1, large: 9}}]
      - name: bucket
        base: {apiVersion: s3.aws.m.upbound.io/v1beta1, kind: Bucket}
        patches: [{type: PatchSet, patchSetName: region}]
      - name: settings
        base: {apiVersion: v1, kind: ConfigMap}
        patches: [{fromFieldPath: status.arn, toFieldPath: data.topic}]
        readinessChecks: [{type: None}]
      - name: worker
        base:
          apiVersion: apps/v1
          kind: Deployment
          spec:
            selector: {matchLabels: {app: worker}}
            template: {metadata: {labels: {app: worker}}, spec: {containers: [{name: main}]}}
        patches: [{fromFieldPath: spec.image, toFieldPath: "spec.template.spec.containers[0].image"}]
        readinessChecks: [{type: MatchCondition, matchCondition: {type: Available, status: "True"}}]
`

const benchTemplate = `  - step: resources
    functionRef: {name: function-go-templating}
    input:
      apiVersion: gotemplating.fn.crossplane.io/v1beta1
      kind: GoTemplate
      source: Inline
      inline:
        template: |
          {{- $xr := .observed.composite.resource }}
          {{- $observed := .observed.resources | default dict }}
          ---
          apiVersion: ec2.aws.m.upbound.io/v1beta1
          kind: VPC
          metadata:
            name: {{ $xr.metadata.name }}
            annotations: { {{ setResourceNameAnnotation "vpc" }} }
          spec:
            forProvider: {region: {{ $xr.spec.region }}, enableDnsHostnames: {{ $xr.spec.public }}}
          {{- range $i := until 4 }}
          {{- $name := print "subnet-" $i }}
          {{- if or (eq (getResourceCondition "Ready" (index $observed "vpc")).Status "True") (hasKey $observed $name) }}
          ---
          apiVersion: ec2.aws.m.upbound.io/v1beta1
          kind: Subnet
          metadata:
            annotations: { {{ setResourceNameAnnotation $name }} }
          spec:
            forProvider:
              region: {{ $xr.spec.region }}
              cidrBlock: 10.0.{{ $i }}.0/24
              vpcId: {{ dig "vpc" "resource" "status" "atProvider" "id" "" $observed | quote }}
          {{- end }}
          {{- end }}
  - step: ready
    functionRef: {name: function-auto-ready}
`

// BenchmarkCheck checks different XRs of five resources each, on 20 Compositions, rules included.
func BenchmarkCheck(b *testing.B) {
	for _, xrs := range []int{1000, 4000} {
		b.Run(fmt.Sprint(xrs), func(b *testing.B) {
			var archive strings.Builder
			for i := range 20 {
				names := strings.NewReplacer("KIND", fmt.Sprint("Service", i), "PLURAL", fmt.Sprintf("service%ds", i))
				archive.WriteString(names.Replace(benchXRD) + []string{benchPatches, benchTemplate}[i%2])
			}
			benchmarkCheck(b, sourcetest.Tree(b, archive.String()+benchXRs(xrs, 20)).Root, 5*xrs)
		})
	}
}

func benchXRs(xrs, kinds int) string {
	var archive strings.Builder
	for i := range xrs {
		fmt.Fprintf(&archive, "-- teams/%[1]d/xr.yaml --\napiVersion: bench.example.org/v1\nkind: Service%[2]d\n"+
			"metadata: {name: app-%[1]d, namespace: team-%[1]d}\nspec: {region: region-%[1]d, image: app:%[1]d}\n", i, i%kinds)
	}
	return archive.String()
}

func benchmarkCheck(b *testing.B, root string, resources int) {
	b.Helper()
	for b.Loop() {
		result, err := analyze.Run(b.Context(), analyze.Options{Paths: []string{root}})
		if err != nil || result.Projects[0].Resources() != resources {
			b.Fatalf("want %d resources and no error, got the error %v", resources, err)
		}
	}
}

const benchKCL = `  - step: resources
    functionRef: {name: function-kcl}
    input:
      apiVersion: krm.kcl.dev/v1alpha1
      kind: KCLInput
      spec:
        source: |
          oxr = option("params").oxr
          ocds = option("params").ocds
          items = [{
              apiVersion = "sqs.aws.m.upbound.io/v1beta1"
              kind = "Queue"
              metadata.name = "{}-{}".format(oxr.metadata.name, i)
              spec.forProvider.region = oxr.spec.region
              spec.forProvider.tags.first = ocds[oxr.metadata.name + "-0"]?.Resource?.status?.atProvider?.arn if i else "none"
          } for i in range(5)]
  - step: ready
    functionRef: {name: function-auto-ready}
`

// BenchmarkCheckKCL checks 200 XRs of five resources each, on one Composition in KCL.
func BenchmarkCheckKCL(b *testing.B) {
	const xrs = 200
	tooltest.NeedDir(b, "IAC_ADVISOR_PYTHON")
	root := sourcetest.Tree(b, strings.NewReplacer("KIND", "Service0", "PLURAL", "service0s").Replace(benchXRD)+benchKCL+benchXRs(xrs, 1)).Root
	benchmarkCheck(b, root, 5*xrs)
}
