package config

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

var extensions = []string{".tf", ".tf.json", ".tofu", ".tofu.json"}

// splitName returns a configuration file's name without and with only its extension.
func splitName(name string) (stem, extension string) {
	for _, extension := range extensions {
		if stem, found := strings.CutSuffix(name, extension); found {
			return stem, extension
		}
	}
	return name, ""
}

// IsConfigFile reports whether OpenTofu reads a file as part of its folder's module.
func IsConfigFile(name string) bool {
	_, extension := splitName(name)
	return extension != "" && !strings.HasPrefix(path.Base(name), ".")
}

func isOverride(name string) bool {
	stem, _ := splitName(path.Base(name))
	return stem == "override" || strings.HasSuffix(stem, "_override")
}

// InOverride reports whether a range is in an override file. A block's header is only if it overrides nothing.
func InOverride(at hcl.Range) bool { return isOverride(strings.TrimPrefix(at.Filename, foreignPrefix)) }

// InJSON reports whether a range is in a JSON file.
func InJSON(at hcl.Range) bool { return strings.HasSuffix(at.Filename, ".json") }

// IsTofuFile reports whether a configuration file is one that only OpenTofu reads.
func IsTofuFile(name string) bool {
	_, extension := splitName(name)
	return strings.HasPrefix(extension, ".tofu")
}

// inLoadOrder drops each .tf file that has a .tofu twin, and puts overrides last.
func inLoadOrder(sorted []string) []string {
	var primary, overrides []string
	for _, name := range sorted {
		stem, extension := splitName(name)
		_, hidden := slices.BinarySearch(sorted, stem+strings.Replace(extension, ".tf", ".tofu", 1))
		switch {
		case hidden && strings.HasPrefix(extension, ".tf"):
		case isOverride(name):
			overrides = append(overrides, name)
		default:
			primary = append(primary, name)
		}
	}
	return append(primary, overrides...)
}
