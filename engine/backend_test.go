package engine_test

import (
	"testing"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

func TestBackendState(t *testing.T) {
	type arguments = map[string]any
	shop := model.State{Backend: "remote", Address: "acme/shop-prod", Workspace: "default"}
	for name, test := range map[string]struct {
		backend   string
		arguments arguments
		workspace string
		want      model.State
	}{
		"s3":            {"s3", arguments{"bucket": "b", "key": "k", "region": "r"}, "prod", model.State{Backend: "s3", Address: "b/k", Workspace: "prod"}},
		"partial":       {"gcs", arguments{"bucket": "b"}, "", model.State{}},
		"unknown":       {"s3", arguments{"bucket": "b", "key": nil}, "", model.State{}},
		"no address":    {"inmem", nil, "", model.State{}},
		"local":         {"local", arguments{"path": "../s.tfstate"}, "", model.State{Backend: "local", Address: "live/s.tfstate"}},
		"local unknown": {"local", arguments{"path": nil}, "", model.State{}},
		"cloud":         {"cloud", arguments{"organization": "acme", "workspaces": []any{arguments{"name": "shop-prod"}}}, "", shop},
		"prefix":        {"remote", arguments{"organization": "acme", "workspaces": arguments{"prefix": "shop-"}}, "prod", shop},
		"tags":          {"cloud", arguments{"organization": "acme", "workspaces": arguments{"tags": []any{"shop"}}}, "", model.State{}},
	} {
		if got := engine.BackendState(test.backend, test.arguments, "live/app", test.workspace); got != test.want {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
	}
}
