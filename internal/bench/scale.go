package main

import (
	"context"
	"fmt"
)

// scale compares each kind of generated input with ten times as much of it.
func (b *bench) scale(ctx context.Context) error {
	inputs := []struct {
		what     string
		size     int
		generate func(size int) (files map[string]string, resources int)
	}{
		{"projects", b.size(50), func(size int) (map[string]string, int) { return roots(size, 2) }},
		{"resources", b.size(100) * 50, func(size int) (map[string]string, int) { return roots(5, size/50) }},
		{"XRs", b.size(1000), platform},
		{"composed resources", b.size(2500) * 2, func(size int) (map[string]string, int) { return platform(size / 2) }},
	}
	for _, input := range inputs {
		var jobs []job
		for _, size := range []int{input.size, input.size * 10} {
			label := fmt.Sprintf("%d %s", size, input.what)
			files, resources := input.generate(size)
			dir, err := b.write(label, files)
			if err != nil {
				return err
			}
			jobs = append(jobs, ours(b.binary, label, dir, resources))
		}
		if err := b.compare(ctx, "Ten times the "+input.what, jobs...); err != nil {
			return err
		}
	}
	return nil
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
