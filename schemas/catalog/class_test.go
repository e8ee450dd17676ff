package catalog

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/iac-advisor/iac-advisor/internal/model"
	schemas "github.com/iac-advisor/iac-advisor/schemas/provider"
)

func TestEveryEmbeddedTypeIsClassified(t *testing.T) {
	archives, _ := filepath.Glob("../provider/data/*.schemas")
	if len(archives) == 0 {
		t.Fatal("found no provider's schemas")
	}
	for _, archive := range archives {
		// Pulumi's types have the classes of those that they wrap.
		if strings.HasPrefix(filepath.Base(archive), "pulumi-") {
			continue
		}
		content, err := os.ReadFile(archive)
		if err != nil {
			t.Fatal(err)
		}
		index, _, _ := strings.Cut(string(content), "\n\n")
		for line := range strings.Lines(index) {
			if words := strings.Fields(line); words[0] == "resource" && !strings.Contains(classesFile, "\n"+words[1]+" ") {
				t.Errorf("%s has no line in classes.txt", words[1])
			}
		}
	}
}

func TestClassificationsAreWellFormed(t *testing.T) {
	library := schemas.New()
	for line := range strings.Lines(classesFile) {
		columns := strings.Fields(line)
		if len(columns) == 0 || columns[0] == "#" {
			continue
		}
		if len(columns) == 1 || len(columns) == 3 || !slices.Contains([]Class{"-", Data, Cluster, Network, Zone, Balancer, Address, Overwritten}, Class(columns[1])) {
			t.Fatalf("cannot read %q", line)
		}
		if len(columns) == 2 {
			continue
		}
		if !slices.Contains([]Scope{Global, Account, Region}, Scope(columns[3])) {
			t.Errorf("%s has no valid scope", columns[0])
		}
		source, _, _ := strings.Cut(columns[0], "_")
		schema, _ := library.Select(schemas.Requirement{Source: source}).Type(schemas.Resource, columns[0])
		for _, field := range append(columns[4:], columns[2]) {
			if _, has := schema.Field(field); !has {
				t.Errorf("%s has no field %s", columns[0], field)
			}
		}
	}
}

func TestClassInEveryTool(t *testing.T) {
	for _, c := range []struct {
		tool model.Tool
		name string
		want Class
	}{
		{model.OpenTofu, "aws_redshiftserverless_namespace", Data},
		{model.OpenTofu, "aws_redshiftserverless_usage_limit", ""},
		{model.OpenTofu, "azurerm_sql_database", Data},
		{model.OpenTofu, "github_repository", Data},
		{model.OpenTofu, "github_repository_file", ""},
		{model.OpenTofu, "aws_alb", Balancer},
		{model.Pulumi, "aws:fsx/openZfsFileSystem:OpenZfsFileSystem", Data},
		{model.Pulumi, "aws-native:s3:Bucket", Data},
		{model.Pulumi, "aws-native:s3:BucketPolicy", ""},
		{model.Pulumi, "postgresql:index/database:Database", Data},
		{model.Pulumi, "awsx:ecr:Repository", Data},
		{model.Pulumi, "azure-native:network:VirtualNetwork", Network},
		{model.Crossplane, "VPC.ec2.aws.upbound.io", Network},
		{model.Crossplane, "Snapshot.rds.aws.m.upbound.io", Data},
		{model.Crossplane, "Table.keyspaces.aws.upbound.io", Data},
		{model.Crossplane, "Table.example.org", ""},
	} {
		var got Class
		if entry := Lookup(c.tool, c.name); entry != nil {
			got = entry.Class
		}
		if got != c.want {
			t.Errorf("%s is %q, want %q", c.name, got, c.want)
		}
	}
}
