package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/iac-advisor/iac-advisor/analyze"
)

// checkFlags refuses what would otherwise show, much later, as a gap in each project.
func checkFlags(options analyze.Options) error {
	engine := options.Engine
	switch {
	case engine.AllowNetwork && engine.RequireIsolation:
		return errors.New("--allow-network and --require-isolation contradict each other")
	case engine.CLI && engine.NoExec:
		return errors.New("--engine cli runs programs, which --no-exec forbids")
	case engine.Timeout < 0:
		return errors.New("--timeout cannot be negative")
	}
	for _, pair := range engine.Vars {
		if name, _, ok := strings.Cut(pair, "="); !ok || name == "" {
			return errors.New("--var takes NAME=VALUE")
		}
	}
	for _, file := range engine.VarFiles {
		if info, err := os.Stat(file); err != nil || info.IsDir() {
			return fmt.Errorf("--var-file %s: no such file", file)
		}
	}
	for _, path := range engine.AllowRead {
		if _, err := os.Stat(path); err != nil {
			return fmt.Errorf("--allow-read %s: no such file or folder", path)
		}
	}
	for _, dir := range engine.SchemaDirs {
		if _, err := os.Stat(dir); err != nil {
			return fmt.Errorf("--schemas %s: no such folder", dir)
		}
	}
	return nil
}
