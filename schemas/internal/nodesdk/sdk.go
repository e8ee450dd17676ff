// Package nodesdk reads what a Pulumi provider's npm package says about its resources and
// functions. It reads the generated files as text, and runs none of them.
package nodesdk

import (
	"errors"
	"io/fs"
	"regexp"
	"strings"
)

// A Member is a resource or a function.
type Member struct {
	Token      string
	Function   bool
	Deprecated bool
	// Outputs of a resource include its inputs.
	Outputs Shape
	// Inputs are those of a resource.
	Inputs Shape
	// Required are the inputs of a resource that must be set.
	Required []string
	// Secrets are the properties that the SDK marks as secret.
	Secrets []string
	// Replacing are the inputs for which the SDK sets replaceOnChanges, with no indexes or wildcards.
	Replacing []string
}

// An SDK is one package.
type SDK struct {
	Members []Member
	// Shapes are the nested types, by names such as "s3.BucketWebsite".
	Shapes map[string]Shape
	// InputShapes are the nested types of inputs.
	InputShapes map[string]Shape
}

var (
	resourceToken = regexp.MustCompile(`__pulumiType = '([^']+)'`)
	functionToken = regexp.MustCompile(`pulumi\.runtime\.invoke\("([^"]+)"`)
	required      = regexp.MustCompile(`Missing required property '(\w+)'`)
	secretOutputs = regexp.MustCompile(`additionalSecretOutputs: \[([^\]]*)\]`)
	replacing     = regexp.MustCompile(`replaceOnChanges: \["(.*)"\]`)
	deprecated    = regexp.MustCompile(`pulumi\.log\.warn\("\w+ is deprecated`)
	word          = regexp.MustCompile(`\w+`)
)

// Read reads an unpacked package.
func Read(files fs.FS) (*SDK, error) {
	sdk := &SDK{}
	for name, shapes := range map[string]*map[string]Shape{"output": &sdk.Shapes, "input": &sdk.InputShapes} {
		types, err := fs.ReadFile(files, "types/"+name+".d.ts")
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		*shapes = readShapes(string(types))
	}
	return sdk, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "node_modules" || name == "types":
			return fs.SkipDir
		case strings.HasSuffix(name, ".d.ts"):
			return sdk.readMember(files, strings.TrimSuffix(name, ".d.ts"))
		}
		return nil
	})
}

func (s *SDK) readMember(files fs.FS, stem string) error {
	code, err := fs.ReadFile(files, stem+".js")
	if err != nil {
		return err
	}
	token, isFunction := resourceToken.FindSubmatch(code), false
	if token == nil {
		token, isFunction = functionToken.FindSubmatch(code), true
	}
	if token == nil || strings.Count(string(token[1]), ":") != 2 {
		return nil
	}
	declarations, err := fs.ReadFile(files, stem+".d.ts")
	if err != nil {
		return err
	}
	member := Member{Token: string(token[1]), Function: isFunction, Deprecated: deprecated.Match(code)}
	shape := member.Token[strings.LastIndex(member.Token, ":")+1:]
	if isFunction {
		shape = strings.ToUpper(shape[:1]) + shape[1:] + "Result"
	}
	shapes := readShapes(string(declarations))
	member.Outputs, member.Inputs = shapes[shape], shapes[shape+"Args"]
	for _, match := range required.FindAllSubmatch(code, -1) {
		member.Required = append(member.Required, string(match[1]))
	}
	if match := secretOutputs.FindSubmatch(code); match != nil {
		member.Secrets = word.FindAllString(string(match[1]), -1)
	}
	if match := replacing.FindSubmatch(code); match != nil {
		member.Replacing = strings.Split(strings.NewReplacer("[*]", "", ".*", "").Replace(string(match[1])), `", "`)
	}
	s.Members = append(s.Members, member)
	return nil
}
