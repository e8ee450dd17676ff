// Release builds an archive of iac-advisor for each system, and a file of their checksums.
// Run it from the root of the clone.
package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

const allTargets = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64"

// maxBinarySize bounds the stripped binary, in bytes.
const maxBinarySize = 110_000_000

func main() {
	version := flag.String("version", "", "the release's version, such as v1.2.0")
	targets := flag.String("targets", allTargets, "the systems to build for")
	out := flag.String("out", "dist", "the folder to write to")
	flag.Parse()
	if err := release(context.Background(), *version, strings.Split(*targets, ","), *out); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func release(ctx context.Context, version string, targets []string, out string) error {
	if !regexp.MustCompile(`^v\d+\.\d+\.\d+(-[\w.]+)?$`).MatchString(version) {
		return fmt.Errorf("-version must look like v1.2.0, not %q", version)
	}
	documents, err := readDocuments(os.DirFS("."))
	if err != nil {
		return fmt.Errorf("%w; run this from the root of the clone", err)
	}
	if err := os.MkdirAll(out, 0o750); err != nil {
		return err
	}
	var checksums strings.Builder
	for _, target := range targets {
		system, architecture, ok := strings.Cut(target, "/")
		if !ok {
			return fmt.Errorf("a target must look like linux/amd64, not %q", target)
		}
		binary, err := build(ctx, version, system, architecture)
		if err != nil {
			return fmt.Errorf("building for %s: %w", target, err)
		}
		if len(binary) >= maxBinarySize {
			return fmt.Errorf("the binary for %s has %d bytes, and must stay under %d", target, len(binary), maxBinarySize)
		}
		folder := strings.Join([]string{"iac-advisor", version, system, architecture}, "_")
		name, content, err := pack(folder, system, binary, documents)
		if err != nil {
			return fmt.Errorf("packing for %s: %w", target, err)
		}
		archive := filepath.Join(out, name)
		if err := os.WriteFile(archive, content, 0o644); err != nil {
			return err
		}
		fmt.Println(archive)
		fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(content), name)
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), []byte(checksums.String()), 0o644)
}

func build(ctx context.Context, version, system, architecture string) (binary []byte, err error) {
	dir, err := os.MkdirTemp("", "iac-advisor-release-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	output := filepath.Join(dir, "binary")
	cmd := exec.CommandContext(ctx, "go", "build", "-trimpath", "-ldflags=-s -w -X main.releaseVersion="+version, "-o", output, "./cmd/iac-advisor")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+architecture)
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil {
		return nil, err
	}
	return os.ReadFile(output)
}
