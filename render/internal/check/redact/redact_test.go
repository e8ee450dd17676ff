package redact_test

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/render/internal/check/redact"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/tracer"
)

func parse(t *testing.T, text string) (object function.Object) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &object); err != nil {
		t.Fatal(err)
	}
	return object
}

func TestObject(t *testing.T) {
	tests := map[string]struct {
		object, second, want string
		credible             bool
	}{
		"what differs":          {object: `{"spec":{"a":"x","b":"same"}}`, second: `{"spec":{"a":"y","b":"same"}}`, want: `{"spec":{"a":null,"b":"same"}}`},
		"a key that differs":    {object: `{"spec":{"tags":{"x":"v"}}}`, second: `{"spec":{"tags":{"y":"v"}}}`, want: `{"spec":{"tags":null}}`},
		"a length":              {object: `{"spec":{"ids":["x"]}}`, second: `{"spec":{"ids":["x","y"]}}`, want: `{"spec":{"ids":null}}`},
		"all of a Secret":       {object: `{"kind":"Secret","stringData":{"host":"db"}}`, want: `{"kind":"Secret","stringData":{"host":null}}`},
		"an env value":          {object: `{"env":[{"name":"DB_PASSWORD","value":"s3cr3t!"}]}`, want: `{"env":[{"name":"DB_PASSWORD","value":null}]}`, credible: true},
		"a placeholder":         {object: `{"password":"changeme"}`, want: `{"password":null}`},
		"the name of a key":     {object: `{"apiKey":"api-key"}`, want: `{"apiKey":null}`},
		"references":            {object: `{"secretKey":"k1","secret":"login","tokenRef":{"token":"t0ken"}}`},
		"a copy of a known one": {object: `{"dsn":"user=app pass=Kn0wn-value"}`, want: `{"dsn":null}`},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			redactor := redact.New(tracer.NewSet(tracer.First))
			subject := redact.Subject{Object: parse(t, test.object)}
			redactor.Learn(function.Object{"password": "Kn0wn-value"}, "the XR")
			want := subject.Object
			if test.want != "" {
				want = parse(t, test.want)
			}
			if test.second != "" {
				subject.Second = parse(t, test.second)
			}
			result := redactor.Object(subject)
			if diff := cmp.Diff(want, result.Inputs); diff != "" {
				t.Errorf("inputs (-want +got):\n%s", diff)
			}
			if credible := len(result.Literals) > 0 && result.Literals[0].Credible; credible != test.credible {
				t.Errorf("credible is %v", credible)
			}
		})
	}
}
