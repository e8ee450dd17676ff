package language

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/process"
)

// poetryEnvironment returns the environment that Poetry keeps for the project outside the repository, or "".
func (c *child) poetryEnvironment(ctx context.Context) string {
	configDir, _ := os.UserConfigDir()
	cacheDir, _ := os.UserCacheDir()
	// Poetry's logins are in another file of that folder.
	settings := filepath.Join(cmp.Or(os.Getenv("POETRY_CONFIG_DIR"), filepath.Join(configDir, "pypoetry")), "config.toml")
	cache := cmp.Or(os.Getenv("POETRY_CACHE_DIR"), filepath.Join(cacheDir, "pypoetry"))
	environments := cmp.Or(os.Getenv("POETRY_VIRTUALENVS_PATH"), filepath.Join(cache, "virtualenvs"))
	if exists(settings) {
		// Asked outside the project, whose poetry.toml must not choose a folder to be shown.
		environments = c.askPoetry(ctx, c.scratch, []string{settings}, "config", "virtualenvs.path")
		// The answer may be followed by a comment with its placeholders filled in.
		if _, filled, found := strings.Cut(environments, " # "); found {
			environments = filled
		}
		if rest, inHome := strings.CutPrefix(environments, "~"); inHome {
			home, _ := os.UserHomeDir()
			environments = filepath.Join(home, rest)
		}
	}
	return c.askPoetry(ctx, c.tree.Installed.Abs(c.dir), []string{settings, environments}, "env", "info", "--path")
}

func (c *child) askPoetry(ctx context.Context, dir string, read []string, args ...string) string {
	command := c.command("poetry", append(args, "--no-plugins")...)
	command.Dir = dir
	command.PassEnv = []string{
		"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "XDG_CACHE_HOME", "XDG_CONFIG_HOME",
		"POETRY_CACHE_DIR", "POETRY_CONFIG_DIR", "POETRY_VIRTUALENVS_PATH",
	}
	command.Sandbox.Read = append(command.Sandbox.Read, read...)
	// Poetry starts the Python on PATH, and then the environment's, which any of these may have made.
	home, _ := os.UserHomeDir()
	data := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share"))
	command.Sandbox.Read = append(command.Sandbox.Read,
		filepath.Join(data, "pypoetry"), filepath.Join(data, "uv", "python"), filepath.Join(home, ".pyenv"))
	result, err := process.Run(ctx, command)
	if err != nil || result.ExitCode != 0 {
		return ""
	}
	return strings.TrimSpace(string(result.Stdout))
}
