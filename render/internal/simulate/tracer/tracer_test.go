package tracer_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/tracer"
)

func TestTracersAreFoundAndHidden(t *testing.T) {
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	disguises := []func(string) string{strings.Clone, strings.ToUpper, encode, func(text string) string { return encode(encode(text)) }}
	rapid.Check(t, func(t *rapid.T) {
		set := tracer.NewSet(tracer.First)
		origin := model.Origin{Address: rapid.String().Draw(t, "address")}
		around := rapid.StringMatching(`[a-p:/ -]{0,9}`)
		text := around.Draw(t, "before") + set.Text(tracer.Tracer{Origin: origin}) + around.Draw(t, "after")
		text = rapid.SampledFrom(disguises).Draw(t, "disguise")(text)
		if found, _ := set.Find(text); len(found) != 1 || found[0].Origin != origin {
			t.Fatalf("found %v in %q", found, text)
		}
		if hidden := set.Hide(text); !strings.Contains(hidden, tracer.Mark) || set.Within(hidden) {
			t.Fatalf("%q is hidden as %q", text, hidden)
		}
	})
}

func TestVariantsDifferInEveryCharacter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := tracer.Tracer{Origin: model.Origin{Address: rapid.String().Draw(t, "address")}}
		first, second := tracer.NewSet(tracer.First).Text(value), tracer.NewSet(tracer.Second).Text(value)
		for i := range first {
			if first[i] == second[i] {
				t.Fatalf("%s and %s agree at %d", first, second, i)
			}
		}
	})
}

func TestAUIDIsHiddenWhole(t *testing.T) {
	set := tracer.NewSet(tracer.First)
	if got := set.Hide("secret " + set.UID("App/web") + " is gone"); got != "secret (unknown) is gone" {
		t.Errorf("got %q", got)
	}
}
