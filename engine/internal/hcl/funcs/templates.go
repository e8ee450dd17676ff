package funcs

import (
	"errors"
	"fmt"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
)

const maxTemplateDepth = 1024

func templateFunctions() map[string]builtin {
	return map[string]builtin{
		"templatefile": template(func(l *Library, name string) (string, error) {
			content, err := l.Files.Read(name)
			if err != nil {
				return "", err
			}
			return asText(content)
		}),
		"templatestring": template(func(_ *Library, text string) (string, error) { return text, nil }),
	}
}

func template(load func(l *Library, argument string) (string, error)) builtin {
	return builtin{2, 2, func(c call) (*value.Value, error) {
		argument, err := c.args[0].Convert(cty.String)
		variables := c.args[1]
		switch {
		case err != nil || argument.Kind() == value.Null:
			return nil, errArguments
		case isUnknown(argument):
			return c.pending()
		case !variables.MayBe(value.Map, value.Object):
			return nil, errNotMapping
		}
		text, err := load(c.library, argument.Str())
		if err != nil {
			return nil, withhold(err, argument)
		}
		if variables.Opaque() {
			return value.Derive("render", value.Text(text), variables).Under(argument), nil
		}
		result, err := c.library.render(c.env, text, variables)
		if err != nil {
			return nil, withhold(err, argument)
		}
		return result.Under(argument).Summarizing(variables), nil
	}}
}

func (l *Library) render(env expr.Env, text string, variables *value.Value) (*value.Value, error) {
	if l.templateDepth >= maxTemplateDepth {
		return nil, expr.Limit("templates call each other deeper than the limit of %d", maxTemplateDepth)
	}
	l.templateDepth++
	defer func() { l.templateDepth-- }()
	parsed, err := l.parse(env, text)
	if err != nil {
		return nil, err
	}
	// The real function refuses a missing variable even in a branch that is not taken.
	for _, name := range parsed.variables {
		if variables.Field(name) == nil {
			return nil, fmt.Errorf("the template uses a variable that it is not given: %w", &expr.Unbound{Name: name, Bound: variables.Keys()})
		}
	}
	env = env.Bare()
	for name, item := range variables.All() {
		env = env.With(name.Str(), item)
	}
	result, err := env.Eval(parsed.expression)
	// The place is inside the template, so it gives way to that of the call.
	if placed, is := errors.AsType[*expr.Error](err); is {
		return nil, inTemplate(placed)
	}
	return result, err
}

func inTemplate(placed *expr.Error) error {
	if expr.LimitationOf(placed) != nil {
		return placed.Err
	}
	return fmt.Errorf("line %d of the template: %w", placed.At.Start.Line, placed.Err)
}

type parsedTemplate struct {
	expression hclsyntax.Expression
	variables  []string
}

func (l *Library) parse(env expr.Env, text string) (*parsedTemplate, error) {
	if parsed := l.templates[text]; parsed != nil {
		return parsed, nil
	}
	if err := env.Budget.Spend(len(text)); err != nil {
		return nil, err
	}
	expression, problem := l.Loader.Template(text)
	switch {
	case problem != nil && problem.Limit:
		return nil, expr.Limit("%s", problem.Message)
	case problem != nil:
		return nil, fmt.Errorf("line %d of the template does not parse", problem.At.Start.Line)
	}
	if l.templates == nil {
		l.templates = map[string]*parsedTemplate{}
	}
	parsed := &parsedTemplate{expression: expression}
	for _, traversal := range hclsyntax.Variables(expression) {
		parsed.variables = append(parsed.variables, traversal.RootName())
	}
	l.templates[text] = parsed
	return parsed, nil
}
