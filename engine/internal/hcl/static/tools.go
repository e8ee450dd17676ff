package static

import "slices"

// openTofuReleases has the series before 1.10, each up to its last patch where Terraform went further.
var openTofuReleases = []struct {
	release release
	limit   []string
}{
	{v1_0 + 6, []string{"<= 1.6.3"}}, {v1_7, nil}, {v1_0 + 8, nil}, {v1_0 + 9, []string{"<= 1.9.4"}},
}

// OnlyTerraformMeets reports whether some release of Terraform meets all required_version
// constraints, and none of OpenTofu does.
func OnlyTerraformMeets(constraints []string) bool {
	if allows(constraints, v1_10, newestOpenTofu+1) {
		return false
	}
	for _, series := range openTofuReleases {
		if allows(slices.Concat(constraints, series.limit), series.release, series.release+1) {
			return false
		}
	}
	return allows(constraints, v0_8, newestTerraform+1)
}
