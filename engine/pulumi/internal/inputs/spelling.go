package inputs

import (
	"regexp"
	"strings"

	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

var (
	quotedName = regexp.MustCompile(`"[\w.]+"`)
	wordStart  = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	// vocabulary turns OpenTofu's words into Pulumi's.
	vocabulary = strings.NewReplacer(" argument ", " property ", "one block", "one item", " blocks", " items")
)

// respell writes the names in a fault as the program's language does. A name that is at fault stays as it is written.
func (c Checker) respell(fault *provider.Fault) {
	fault.Message = vocabulary.Replace(fault.Message)
	rename(fault, func(name string) string {
		if fault.Problem == provider.UnknownArgument && name == fault.Name {
			return name
		}
		return c.spell(name)
	})
	if fault.Problem == provider.UnknownArgument {
		fault.Nearest = c.spell(fault.Nearest)
	}
}

// rename changes the quoted names in a message. After the first, an enum's has only values.
func rename(fault *provider.Fault, to func(name string) string) {
	done := false
	fault.Message = quotedName.ReplaceAllStringFunc(fault.Message, func(quoted string) string {
		if done {
			return quoted
		}
		done = fault.Problem == provider.Enum
		keys := strings.Split(strings.Trim(quoted, `"`), ".")
		for i, key := range keys {
			keys[i] = to(key)
		}
		return `"` + strings.Join(keys, ".") + `"`
	})
}

func (c Checker) spell(name string) string {
	switch c.Runtime {
	case "python":
		return strings.ToLower(wordStart.ReplaceAllString(name, "${1}_$2"))
	case "go", "dotnet":
		return capital(name)
	}
	return name
}

func capital(word string) string {
	first := min(len(word), 1)
	return strings.ToUpper(word[:first]) + word[first:]
}
