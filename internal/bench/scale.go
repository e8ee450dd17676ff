package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A generator returns the files of an input of some size, and their number of resources.
type generator func(size int) (files map[string]string, resources int)

// A scaled input comes in any size. With a base, it is checked as a change to that.
type scaled struct {
	what           string
	size           int
	generate, base generator
}

// scale compares each kind of generated input with ten times as much of it.
func (b *bench) scale(ctx context.Context) error {
	inputs := []scaled{
		{what: "projects", size: b.size(50), generate: func(size int) (map[string]string, int) { return roots(size, 2) }},
		{what: "resources", size: b.size(100) * 50, generate: func(size int) (map[string]string, int) { return roots(5, size/50) }},
		{what: "named resources in five roots", size: b.size(500) * 5, generate: namedBuckets},
		{what: "resources in two counted modules", size: b.size(400) * 4, generate: dependentModules},
		{what: "renamed blocks", size: b.size(500), generate: queues("new"), base: queues("old")},
		{what: "blocks moved to another root", size: b.size(500), generate: queuesIn("b", "a"), base: queuesIn("a", "b")},
		{what: "instances that index a splat", size: b.size(500) * 2, generate: splats},
		{what: "renamed resources in Pulumi YAML", size: b.size(300), generate: yamlQueues("new"), base: yamlQueues("old")},
		{what: "lines of a heredoc", size: b.size(10_000), generate: heredoc},
		{what: "lines of a loop in a template file", size: b.size(10_000), generate: templateFile},
		{what: "XRs", size: b.size(1000), generate: platform},
		{what: "XRs in one overlay", size: b.size(500), generate: overlay},
		{what: "composed resources", size: b.size(2500) * 2, generate: func(size int) (map[string]string, int) { return platform(size / 2) }},
	}
	for _, input := range inputs {
		var jobs []job
		for _, size := range []int{input.size, input.size * 10} {
			check, err := b.prepare(ctx, input, size)
			if err != nil {
				return err
			}
			jobs = append(jobs, check)
		}
		if err := b.compare(ctx, "Ten times the "+input.what, jobs...); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) prepare(ctx context.Context, input scaled, size int) (job, error) {
	label := fmt.Sprintf("%d %s", size, input.what)
	var flags []string
	if input.base != nil {
		files, _ := input.base(size)
		if err := b.commit(ctx, label, files); err != nil {
			return job{}, err
		}
		flags = []string{"--base", "HEAD"}
	}
	files, resources := input.generate(size)
	dir, err := b.write(label, files)
	check := ours(b.binary, label, dir, resources)
	check.args = append(check.args, flags...)
	return check, err
}

func roots(count, tens int) (files map[string]string, resources int) {
	files = map[string]string{}
	for i := range count {
		text, each := root(tens)
		files[fmt.Sprintf("root-%d/main.tf", i)] = text
		resources += each
	}
	return files, resources
}

// namedBuckets have names of which no two may be alike, in any root.
func namedBuckets(size int) (files map[string]string, resources int) {
	const text = "resource \"aws_s3_bucket\" \"data\" {\n  count  = %d\n  bucket = \"data-%d-${count.index}\"\n}\n"
	files = map[string]string{}
	for i := range 5 {
		files[fmt.Sprintf("root-%d/main.tf", i)] = fmt.Sprintf(text, size/5, i)
	}
	return files, size
}

const queueModule = `variable "name" {
  type = string
}

resource "aws_sqs_queue" "failed" {
  name_prefix = "${var.name}-failed-"
}

resource "aws_sqs_queue" "main" {
  name_prefix = "${var.name}-"
  tags        = { Failed = aws_sqs_queue.failed.arn }
}

output "arn" {
  value = aws_sqs_queue.main.arn
}
`

const dependentCalls = `module "first" {
  source = "./queue"
  count  = %d
  name   = "first-${count.index}"
}

module "second" {
  source     = "./queue"
  count      = %[1]d
  name       = "second-${count.index}"
  depends_on = [module.first]
}
`

func dependentModules(size int) (files map[string]string, resources int) {
	return map[string]string{"main.tf": fmt.Sprintf(dependentCalls, size/4), "queue/main.tf": queueModule}, size
}

// queues makes a block for each queue, whose label starts with a prefix.
func queues(prefix string) generator {
	return func(size int) (map[string]string, int) {
		var text strings.Builder
		for i := range size {
			fmt.Fprintf(&text, "resource \"aws_sqs_queue\" \"%s_%d\" {\n  name = \"queue-%[2]d\"\n}\n", prefix, i)
		}
		return map[string]string{"main.tf": text.String()}, size
	}
}

func queuesIn(root, other string) generator {
	return func(size int) (map[string]string, int) {
		files, resources := queues("jobs")(size)
		return map[string]string{root + "/main.tf": files["main.tf"], other + "/main.tf": "terraform {}\n"}, resources
	}
}

func yamlQueues(prefix string) generator {
	return func(size int) (map[string]string, int) {
		var text strings.Builder
		text.WriteString("name: queues\nruntime: yaml\nresources:\n")
		for i := range size {
			fmt.Fprintf(&text, "  %s%d:\n    type: aws:sqs:Queue\n    properties: {name: queue-%[2]d}\n", prefix, i)
		}
		return map[string]string{"Pulumi.yaml": text.String()}, size
	}
}

const splatText = `resource "aws_sqs_queue" "failed" {
  count = %[1]d
}

resource "aws_sqs_queue" "jobs" {
  count = %[1]d
  tags  = { Failed = element(aws_sqs_queue.failed[*].arn, count.index) }
}
`

func splats(size int) (files map[string]string, resources int) {
	return map[string]string{"main.tf": fmt.Sprintf(splatText, size/2)}, size
}

const heredocText = `resource "aws_s3_object" "settings" {
  bucket  = "settings"
  key     = "settings.yaml"
  content = <<-EOT
%s  EOT
}
`

func heredoc(size int) (files map[string]string, resources int) {
	return map[string]string{"main.tf": fmt.Sprintf(heredocText, settings(size))}, 1
}

func templateFile(size int) (files map[string]string, resources int) {
	return map[string]string{
		"main.tf":        fmt.Sprintf(heredocText, `${templatefile("settings.tftpl", { names = ["one"] })}`+"\n"),
		"settings.tftpl": "%{ for name in names }\n${name}:\n" + settings(size) + "%{ endfor }\n",
	}, 1
}

func settings(count int) string {
	var lines strings.Builder
	for i := range count {
		fmt.Fprintf(&lines, "    setting-%d: a value of ordinary length\n", i)
	}
	return lines.String()
}

const overlayText = `resources: [../base]
namePrefix: prod-
patches:
- target: {kind: "App.*"}
  patch: |
    - {op: replace, path: /spec/size, value: large}
`

// overlay has the XRs of a platform in a base, and changes each of them.
func overlay(size int) (files map[string]string, resources int) {
	plain, resources := platform(size)
	files = map[string]string{"prod/kustomization.yaml": overlayText}
	var listed strings.Builder
	for _, name := range slices.Sorted(maps.Keys(plain)) {
		if strings.HasPrefix(name, "xrs/") {
			files["base/"+name] = plain[name]
			fmt.Fprintf(&listed, "- %s\n", name)
		} else {
			files[name] = plain[name]
		}
	}
	files["base/kustomization.yaml"] = "resources:\n" + listed.String()
	return files, resources
}
