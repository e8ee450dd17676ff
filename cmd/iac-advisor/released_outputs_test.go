package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/iac-advisor/iac-advisor/policies"
)

// TestReleasedOutputs runs testdata/released/outputs.txtar. Beyond the commands of TestScripts, a script has:
//
//	keeps fields NAME FILE...         the JSON files have every field of NAME.txt, with its type
//	keeps fingerprints NAME FILE...   they have every fingerprint of NAME.txt
//	keeps input NAME FILE...          the rule input that their echo findings hold has every field of NAME.txt
//	check-examples                    check each rule's bad example with the echo rules, into RULE.json
//
// A FILE may be a glob.
func TestReleasedOutputs(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Files: []string{"testdata/released/outputs.txtar"},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": status, "commit": commit, "keeps": keeps, "check-examples": checkExamples,
		},
	})
}

func keeps(ts *testscript.TestScript, _ bool, args []string) {
	what, name := args[0], args[1]
	var paths []string
	for _, pattern := range args[2:] {
		matches, err := filepath.Glob(ts.MkAbs(pattern))
		ts.Check(err)
		paths = append(paths, matches...)
	}
	current := surface{}
	for _, path := range paths {
		file := filepath.Base(path)
		text := []byte(ts.ReadFile(path))
		var document any
		ts.Check(json.Unmarshal(text, &document))
		switch what {
		case "fields":
			current.addFields(file+":", document)
		case "fingerprints":
			current.addFingerprints(file+":", document)
		case "input":
			ts.Check(current.addRuleInputs(text))
		default:
			ts.Fatalf("keeps cannot compare %s", what)
		}
	}
	ts.Check(current.keeps(name))
}

// programFile matches the examples that need a Pulumi SDK.
var programFile = regexp.MustCompile(`file=\S+\.(ts|js|py)\n`)

func checkExamples(ts *testscript.TestScript, _ bool, _ []string) {
	library, err := policies.Load()
	ts.Check(err)
	for _, rule := range library.Rules {
		_, bad, _ := strings.Cut(rule.Help, "\n## Bad\n")
		bad, _, _ = strings.Cut(bad, "\n## ")
		if rule.Scope == policies.MigrationScope || programFile.MatchString(bad) {
			continue
		}
		dir := ts.MkAbs(rule.ID)
		writeExample(ts, dir, bad, "base/")
		ts.Check(ts.Exec("git", "-C", dir, "init", "-q"))
		ts.Check(ts.Exec("git", "-C", dir, "add", "-Af"))
		ts.Check(ts.Exec("git", "-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-qm", "base"))
		ts.Check(ts.Exec("git", "-C", dir, "rm", "-qr", "."))
		writeExample(ts, dir, bad, "head/")
		// A failed project is what some rules are about, so only the output counts.
		_ = ts.Exec("iac-advisor", "check", dir, "--base", "HEAD", "--policy", "echo", "--output", "json="+rule.ID+".json")
	}
}

// writeExample writes the files of a page that belong to one side, "base/" or "head/", or to both.
func writeExample(ts *testscript.TestScript, dir, page, side string) {
	for _, block := range shownBlock.FindAllStringSubmatch(page, -1) {
		name := strings.TrimPrefix(block[2], side)
		if name == "" || strings.HasPrefix(name, "base/") || strings.HasPrefix(name, "head/") {
			continue
		}
		path := filepath.Join(dir, name)
		ts.Check(os.MkdirAll(filepath.Dir(path), 0o750))
		ts.Check(os.WriteFile(path, []byte(block[3]), 0o600))
	}
}

// userValues are the fields whose keys come from the checked repository.
var userValues = []string{"inputs", "outputs"}

func (s surface) addFields(path string, value any) {
	switch value := value.(type) {
	case map[string]any:
		// The details of a declaration depend on its kind.
		if kind, ok := value["kind"].(string); ok && strings.HasSuffix(path, "declarations[]") {
			path += "(" + kind + ")"
		}
		for key, field := range value {
			s.add("%s.%s %s", path, key, jsonType(field))
			if !slices.Contains(userValues, key) {
				s.addFields(path+"."+key, field)
			}
		}
	case []any:
		for _, item := range value {
			s.addFields(path+"[]", item)
		}
	}
}

func jsonType(value any) string {
	switch value.(type) {
	case map[string]any:
		return "object"
	case []any:
		return "array"
	case string:
		return "string"
	case float64:
		return "number"
	case bool:
		return "boolean"
	default:
		return "null"
	}
}

// identityFields name a finding or a gap in JSON, SARIF and GitLab's report, and say what silenced it.
var identityFields = []string{"rule", "code", "ruleId", "check_name", "suppressed_by", "accepted", "fingerprint", "partialFingerprints"}

func (s surface) addFingerprints(path string, value any) {
	switch value := value.(type) {
	case map[string]any:
		var identity []any
		for _, key := range identityFields {
			if value[key] != nil {
				identity = append(identity, value[key])
			}
		}
		rule, _ := value["rule"].(string)
		hasFingerprint := value["fingerprint"] != nil || value["partialFingerprints"] != nil
		if hasFingerprint && !strings.HasPrefix(rule, "echo-") {
			s.add("%s %v", path, identity)
		}
		for key, field := range value {
			s.addFingerprints(path+"."+key, field)
		}
	case []any:
		for _, item := range value {
			s.addFingerprints(path, item)
		}
	}
}

func (s surface) addRuleInputs(output []byte) error {
	var result struct{ Findings []struct{ Rule, Fix string } }
	if err := json.Unmarshal(output, &result); err != nil {
		return err
	}
	for _, finding := range result.Findings {
		scope, isEcho := strings.CutPrefix(finding.Rule, "echo-")
		if !isEcho {
			continue
		}
		var input any
		if err := json.Unmarshal([]byte(finding.Fix), &input); err != nil {
			return err
		}
		s.addFields("input of "+scope+":", input)
	}
	return nil
}
