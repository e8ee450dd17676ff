package models

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/schemas"
)

var kclImport = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^import +models\.([\w.]+)\.(\w+)(?: +as +(\w+))?`)
})

// KCL returns the files of the module "models" for a program's texts, by their paths. A package whose API
// group cannot be told is left out.
func KCL(kinds Kinds, texts []string) map[string]string {
	words := vocabularyOf(texts)
	files := map[string]string{}
	for pkg, names := range kclUses(texts) {
		w := &kclWriter{kinds: kinds, words: words, used: names, written: map[string]bool{}}
		if w.writePackage(pkg) {
			files[strings.ReplaceAll(pkg, ".", "/")+"/models.k"] = w.text.String()
		}
	}
	return files
}

// kclUses returns the names that a program takes from each package.
func kclUses(texts []string) map[string][]string {
	uses := map[string][]string{}
	for _, text := range texts {
		for _, imported := range kclImport().FindAllStringSubmatch(text, -1) {
			pkg := imported[1] + "." + imported[2]
			names := uses[pkg]
			for _, use := range regexp.MustCompile(`\b`+cmp.Or(imported[3], imported[2])+`\.([A-Z]\w*)`).FindAllStringSubmatch(text, -1) {
				names = append(names, use[1])
			}
			uses[pkg] = slices.Compact(slices.Sorted(slices.Values(names)))
		}
	}
	return uses
}

// A kclWriter writes one package.
type kclWriter struct {
	kinds   Kinds
	words   vocabulary
	used    []string
	written map[string]bool
	text    strings.Builder
}

func (w *kclWriter) writePackage(pkg string) bool {
	folders := strings.Split(pkg, ".")
	if !versionName().MatchString(folders[len(folders)-1]) {
		// The import names one file of the package.
		folders = folders[:len(folders)-1]
	}
	version := folders[len(folders)-1]
	switch {
	case strings.Contains(pkg, kubernetesParts):
	case strings.HasPrefix(pkg, kubernetesKinds):
		w.writeKubernetesKinds(kubernetesVersion(strings.Join(folders, ".")))
	default:
		group := groupOf(w.kinds, folders[:len(folders)-1])
		if group == "" || !versionName().MatchString(version) {
			return false
		}
		w.writeKinds(group + "/" + version)
	}
	for _, name := range w.used {
		w.writeSchema(name, openShape("name", "namespace", "labels", "annotations"), name)
	}
	return true
}

// writeKubernetesKinds gives no field a schema, since Kubernetes has names of its own for those.
func (w *kclWriter) writeKubernetesKinds(apiVersion string) {
	for _, name := range w.used {
		if t := schemas.Builtin(apiVersion, name); t != nil {
			w.writeKind(apiVersion, name, openShape(t.Schema().Fields()...))
		}
	}
}

func (w *kclWriter) writeKinds(apiVersion string) {
	prefix := capitalized(apiVersion)
	for _, name := range w.used {
		kind := name
		if strings.HasPrefix(letters(name), letters(prefix)) {
			kind = w.kindAtStartOf(name[len(prefix):], apiVersion)
		}
		if kind != "" {
			w.writeKind(apiVersion, kind, w.words.shapeOfKind(w.kinds, apiVersion, kind))
		}
	}
}

// kindAtStartOf returns the known kind that a name such as BucketSpecForProvider starts with, or "".
func (w *kclWriter) kindAtStartOf(name, apiVersion string) string {
	for end := len(name); end > 0; end-- {
		if w.kinds.Type(apiVersion, name[:end]) != nil {
			return name[:end]
		}
	}
	return ""
}

func (w *kclWriter) writeKind(apiVersion, kind string, shape *Shape) {
	w.writeSchema(kind, withIdentity(shape, apiVersion, kind), capitalized(apiVersion)+kind)
}

// writeSchema names the schemas of the fields as the generator does, each after a prefix and its field.
func (w *kclWriter) writeSchema(name string, shape *Shape, prefix string) {
	if w.written[name] {
		return
	}
	w.written[name] = true
	heading := "schema " + name + ":"
	if shape.Open {
		// The runner looks for this, to tell a fault of the stand-in from one of the program.
		heading += " # open"
	}
	lines := []string{heading, "[...str]: any"}
	for _, key := range slices.Sorted(maps.Keys(shape.Fields)) {
		field := shape.Fields[key]
		if field == nil {
			continue
		}
		line := kclValue(key) + "?: " + w.typeOf(prefix+capitalized(key), field)
		// The generator drops the default of an object that has fields.
		if field.Default != nil && len(field.Fields) == 0 {
			line += " = " + kclValue(field.Default)
		}
		lines = append(lines, line)
	}
	w.text.WriteString(strings.Join(lines, "\n    ") + "\n")
}

func (w *kclWriter) typeOf(name string, shape *Shape) string {
	switch {
	case len(shape.Fields) > 0:
		// The generator writes an initialism, such as ID, in capitals.
		if i := slices.IndexFunc(w.used, func(used string) bool { return strings.EqualFold(used, name) }); i >= 0 {
			name = w.used[i]
		}
		w.writeSchema(name, shape, name)
		return name
	case shape.Items != nil && len(shape.Items.Fields) > 0:
		return "[" + w.typeOf(name+"Items0", shape.Items) + "]"
	case shape.Values != nil && len(shape.Values.Fields) > 0:
		return "{str:" + w.typeOf(name+"Anon", shape.Values) + "}"
	}
	return "any"
}

// capitalized joins the words of a name, each with a capital.
func capitalized(name string) string {
	var joined strings.Builder
	for _, part := range word().FindAllString(strings.ReplaceAll(name, "_", " "), -1) {
		joined.WriteString(strings.ToUpper(part[:1]) + part[1:])
	}
	return joined.String()
}

func kclValue(value any) string {
	var parts []string
	switch value := value.(type) {
	case nil:
		return "None"
	case bool:
		return map[bool]string{true: "True", false: "False"}[value]
	case string:
		return strings.ReplaceAll(strconv.Quote(value), "${", `\${`)
	case []any:
		for _, item := range value {
			parts = append(parts, kclValue(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, kclValue(key)+": "+kclValue(value[key]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return fmt.Sprint(value)
}
