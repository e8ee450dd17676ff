package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"os/exec"
	"time"
)

const (
	compositions  = 20
	composedPerXR = 2
)

const xrdText = `apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata: {name: app%[1]ds.bench.example.org}
spec:
  scope: Namespaced
  group: bench.example.org
  names: {kind: App%[1]d, plural: app%[1]ds}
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
            required: [image]
            properties:
              image: {type: string}
              replicas: {type: integer, minimum: 1, default: 1}
              size: {type: string, enum: [small, large], default: small}
`

const compositionText = `apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: app%[1]d}
spec:
  compositeTypeRef: {apiVersion: bench.example.org/v1, kind: App%[1]d}
  mode: Pipeline
  pipeline:
  - step: resources
    functionRef: {name: function-patch-and-transform}
    input:
      apiVersion: pt.fn.crossplane.io/v1beta1
      kind: Resources
      resources:
      - name: deployment
        base:
          apiVersion: apps/v1
          kind: Deployment
          spec: {template: {spec: {containers: [{name: app}]}}}
        patches:
        - {fromFieldPath: metadata.name, toFieldPath: spec.selector.matchLabels.app}
        - {fromFieldPath: metadata.name, toFieldPath: spec.template.metadata.labels.app}
        - {fromFieldPath: spec.replicas, toFieldPath: spec.replicas}
        - {fromFieldPath: spec.image, toFieldPath: "spec.template.spec.containers[0].image"}
        - fromFieldPath: spec.size
          toFieldPath: spec.template.spec.containers[0].resources.limits.memory
          transforms: [{type: map, map: {small: 256Mi, large: 1Gi}}]
        readinessChecks: [{type: MatchCondition, matchCondition: {type: Available, status: "True"}}]
      - name: service
        base: {apiVersion: v1, kind: Service, spec: {ports: [{port: 80}]}}
        patches: [{fromFieldPath: metadata.name, toFieldPath: spec.selector.app}]
        readinessChecks: [{type: None}]
`

const xrText = `apiVersion: bench.example.org/v1
kind: App%d
metadata: {name: app-%[2]d, namespace: team-%[3]d}
spec: {image: "registry.example.org/app:%[2]d", replicas: %[3]d, size: %[4]s}
`

const functionText = `apiVersion: pkg.crossplane.io/v1
kind: Function
metadata: {name: function-patch-and-transform}
spec: {package: "xpkg.crossplane.io/crossplane-contrib/function-patch-and-transform:v0.8.2"}
`

// platform returns different XRs, spread evenly over the Compositions.
func platform(xrs int) (files map[string]string, resources int) {
	files = differentXRs(xrs, compositions)
	files["functions.yaml"] = functionText
	for i := range compositions {
		files[fmt.Sprintf("apis/%d/definition.yaml", i)] = fmt.Sprintf(xrdText, i)
		files[fmt.Sprintf("apis/%d/composition.yaml", i)] = fmt.Sprintf(compositionText, i)
	}
	return files, xrs * composedPerXR
}

func differentXRs(count, kinds int) map[string]string {
	files := map[string]string{}
	for i := range count {
		files[fmt.Sprintf("xrs/%d.yaml", i)] = fmt.Sprintf(xrText, i%kinds, i, i%7+1, []string{"small", "large"}[i%3%2])
	}
	return files
}

func (b *bench) xrs(ctx context.Context) error {
	count := b.size(1000)
	files, resources := platform(count)
	dir, err := b.write("xrs", files)
	if err != nil {
		return err
	}
	title := fmt.Sprintf("%d XRs on %d Compositions, with the real function already running and not counted", count, compositions)
	return b.compareWithRender(ctx, title, ours(b.binary, ourLabel, dir, resources), count, "function-patch-and-transform", "--insecure", "--address")
}

// compareWithRender times a check beside the real render of one of its XRs. server is the command that
// runs the function, less the address.
func (b *bench) compareWithRender(ctx context.Context, title string, check job, count int, server ...string) error {
	core, err := exec.LookPath("crossplane-core")
	if err != nil {
		return err
	}
	address, stop, err := startFunction(ctx, server)
	if err != nil {
		return err
	}
	defer stop()
	renderer := job{
		label: fmt.Sprintf("crossplane composition render, one XR times %d", count), dir: check.dir, times: count,
		args: []string{
			"crossplane", "composition", "render", "xrs/0.yaml", "apis/0/composition.yaml", "functions.yaml",
			"--crossplane-binary", core, "-a", "render.crossplane.io/runtime=Development",
			"-a", "render.crossplane.io/runtime-development-target=" + address,
		},
		verify: func(stdout []byte) error {
			if !bytes.Contains(stdout, []byte("kind: Deployment")) {
				return errors.New("it rendered no Deployment")
			}
			return nil
		},
	}
	return b.compare(ctx, title, check, renderer)
}

// startFunction runs a function on a free port, and waits until it listens.
func startFunction(ctx context.Context, server []string) (address string, stop func(), err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	address = listener.Addr().String()
	cmd := exec.CommandContext(ctx, server[0], append(server[1:], address)...)
	if err := listener.Close(); err != nil {
		return "", nil, err
	}
	if err := cmd.Start(); err != nil {
		return "", nil, err
	}
	stop = func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	for range 200 {
		connection, err := new(net.Dialer).DialContext(ctx, "tcp", address)
		if err == nil {
			return address, stop, connection.Close()
		}
		time.Sleep(50 * time.Millisecond)
	}
	stop()
	return "", nil, fmt.Errorf("the function in %s did not start to listen", server[0])
}
