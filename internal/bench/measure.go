package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// offline keeps the peers from asking the network for updates or credentials.
var offline = []string{"AWS_EC2_METADATA_DISABLED=true", "CHECKPOINT_DISABLE=1", "PULUMI_SKIP_UPDATE_CHECK=true"}

// A job is a command to time.
type job struct {
	label string
	dir   string
	args  []string
	env   []string
	// findings is the exit status, beside 0, of a run that did its work.
	findings int
	// verify refuses a run that was quick because it left the work undone.
	verify func(stdout []byte) error
	// times is how often the job would have to run to do the scenario's work. Zero is once.
	times int
	// each lists folders under dir. If there are any, the job runs in each of them in turn.
	each []string
}

// A sample is what one run took. CPU time includes the children; peak is the largest single process.
type sample struct {
	wall, cpu time.Duration
	peak      int64
}

func (j job) run(ctx context.Context) (sample, error) {
	if len(j.each) == 0 {
		return j.runIn(ctx, j.dir)
	}
	var total sample
	for _, dir := range j.each {
		taken, err := j.runIn(ctx, filepath.Join(j.dir, dir))
		if err != nil {
			return sample{}, fmt.Errorf("in %s: %w", dir, err)
		}
		total = sample{wall: total.wall + taken.wall, cpu: total.cpu + taken.cpu, peak: max(total.peak, taken.peak)}
	}
	return total, nil
}

func (j job) runIn(ctx context.Context, dir string) (sample, error) {
	cmd := exec.CommandContext(ctx, j.args[0], j.args[1:]...)
	var stdout, stderr bytes.Buffer
	cmd.Dir = dir
	cmd.Env = slices.Concat(os.Environ(), offline, j.env)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	cmd.WaitDelay = time.Second
	start := time.Now()
	err := cmd.Run()
	wall := time.Since(start)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == j.findings {
		err = nil
	}
	if err == nil && j.verify != nil {
		err = j.verify(stdout.Bytes())
	}
	if err != nil {
		return sample{}, fmt.Errorf("%s: %w\n%.2000s", j.label, err, stderr.Bytes())
	}
	state := cmd.ProcessState
	times := time.Duration(max(j.times, 1))
	cpu := state.UserTime() + state.SystemTime()
	return sample{wall: wall * times, cpu: cpu * times, peak: peakMemory(state)}, nil
}

// measure takes turns between the jobs, so that a busy moment costs them alike. It returns each
// job's medians, after one round that only warms the caches.
func measure(ctx context.Context, jobs []job, runs int) ([]sample, error) {
	samples := make([][]sample, len(jobs))
	for round := range runs + 1 {
		for i, job := range jobs {
			taken, err := job.run(ctx)
			if err != nil {
				return nil, err
			}
			if round > 0 {
				samples[i] = append(samples[i], taken)
			}
		}
	}
	medians := make([]sample, len(jobs))
	for i, taken := range samples {
		medians[i] = sample{
			median(taken, func(s sample) time.Duration { return s.wall }),
			median(taken, func(s sample) time.Duration { return s.cpu }),
			median(taken, func(s sample) int64 { return s.peak }),
		}
	}
	return medians, nil
}

func median[T ~int64](samples []sample, of func(sample) T) T {
	var values []T
	for _, s := range samples {
		values = append(values, of(s))
	}
	slices.Sort(values)
	lower := values[(len(values)-1)/2]
	upper := values[len(values)/2]
	return (lower + upper) / 2
}

// checked is the part of check's JSON that the measurements need.
type checked struct {
	Projects []struct {
		Path      string
		Status    model.Status
		Resources int
		Gaps      []model.Gap
	}
	Findings []model.Finding
}

func (c *checked) resources() int {
	total := 0
	for _, project := range c.Projects {
		total += project.Resources
	}
	return total
}

// ours checks a folder, and must evaluate at least so many resources.
func ours(binary, label, dir string, resources int) job {
	verify := func(stdout []byte) error {
		var result checked
		if err := json.Unmarshal(stdout, &result); err != nil {
			return err
		}
		if result.resources() < resources {
			return fmt.Errorf("it evaluated %d resources, not %d", result.resources(), resources)
		}
		return nil
	}
	return job{label: label, dir: dir, args: []string{binary, "check", "--format", "json"}, findings: 1, verify: verify}
}
