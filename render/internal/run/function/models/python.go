package models

import (
	"regexp"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/schemas"
)

var pythonImport = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\s*(?:from|import) +\.*(?:function\.)?models?\.([\w.]+)(?: +import +(\([^)]*\)|.*))?`)
})

// Python returns the kinds in each module that a program's texts import, such as io.upbound.aws.s3.bucket.v1beta1.
// A module whose API group cannot be told is left out.
func Python(kinds Kinds, texts []string) map[string]map[string]*Shape {
	words := vocabularyOf(texts)
	classes := map[string]bool{}
	for _, name := range word().FindAllString(strings.Join(texts, "\n"), -1) {
		if name[0] >= 'A' && name[0] <= 'Z' {
			classes[name] = true
		}
	}
	modules := map[string]map[string]*Shape{}
	for _, module := range pythonModules(texts) {
		apiVersion, holds := pythonKinds(kinds, module)
		if holds == nil {
			continue
		}
		modules[module] = map[string]*Shape{}
		for name := range classes {
			if holds(name) {
				modules[module][name] = withIdentity(words.shapeOfKind(kinds, apiVersion, name), apiVersion, name)
			}
		}
	}
	return modules
}

func pythonModules(texts []string) []string {
	var modules []string
	for _, text := range texts {
		for _, imported := range pythonImport().FindAllStringSubmatch(text, -1) {
			pkg := imported[1]
			if versionName().MatchString(pkg[strings.LastIndex(pkg, ".")+1:]) {
				modules = append(modules, pkg)
				continue
			}
			for _, name := range word().FindAllString(imported[2], -1) {
				if versionName().MatchString(name) {
					modules = append(modules, pkg+"."+name)
				}
			}
		}
	}
	return modules
}

// pythonKinds returns a module's apiVersion and a test for the names of its kinds, which is nil if they cannot be told.
func pythonKinds(kinds Kinds, module string) (apiVersion string, holds func(name string) bool) {
	if strings.Contains(module, kubernetesParts) {
		return "", func(string) bool { return false }
	}
	if strings.HasPrefix(module, kubernetesKinds) {
		apiVersion = kubernetesVersion(module)
		return apiVersion, func(name string) bool { return schemas.Builtin(apiVersion, name) != nil }
	}
	folders := strings.Split(module, ".")
	last := len(folders) - 2
	if last < 1 {
		return "", nil
	}
	group := groupOf(kinds, folders[:last])
	if group == "" {
		return "", nil
	}
	return group + "/" + folders[last+1], func(name string) bool { return strings.ToLower(name) == folders[last] }
}
