package lib.migration_test

import data.lib.migration

test_options_in_each_language[want] if {
	some [language, name, value, want] in [
		["nodejs", "protect", true, "protect: true"],
		["python", "import", "a", `pulumi.ResourceOptions(import_="a")`],
		["python", "protect", true, "pulumi.ResourceOptions(protect=True)"],
		["go", "import", "a", `pulumi.Import(pulumi.ID("a"))`],
		["go", "ignoreChanges", ["a", "b"], `pulumi.IgnoreChanges([]string{"a","b"})`],
	]
	migration.option(name, value) == want with input.to.language as language
}

test_a_string_is_no_template if migration.hcl_string(`${a}"%{b}`) == `"$${a}\"%%{b}"`
