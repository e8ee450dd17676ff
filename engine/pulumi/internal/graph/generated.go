package graph

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/placeholder"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
)

// clearGenerators keep their random value in their id, which the state never encrypts.
var clearGenerators = []string{
	"random:index/randomString:RandomString", "random:index/randomId:RandomId", "random:index/randomUuid:RandomUuid",
}

var precedingKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\w+)["']?\s*[:=]\s*["']?$`) })

// noteGenerated records a generator whose value serves as a password.
func (r *reader) noteGenerated(path model.Path, text string) {
	found := r.placeholders.Find(text)
	if slices.ContainsFunc(found, func(t *placeholder.Placeholder) bool { return t.Evidence() == model.BySchema }) {
		return
	}
	for _, t := range found {
		generator := r.instances[t.Subject.Origin.Address]
		if generator == nil || generator.Read || !slices.Contains(clearGenerators, generator.Type) {
			continue
		}
		evidence := r.passwordEvidence(path, text, t.Value.(string))
		if earlier := r.generated[generator.URN]; evidence == "" || earlier != nil && earlier.Data.(*model.GeneratedInClear).Evidence == model.BySchema {
			continue
		}
		r.generated[generator.URN] = &model.Fact{
			Address: generator.address, Source: generator.source,
			Data: &model.GeneratedInClear{Evidence: evidence, Receiver: r.subject.address, Path: r.placeholders.Scrub(path.String())},
		}
	}
}

// passwordEvidence tells a password from a suffix that ends up beside one, or in the name of a secret.
func (r *reader) passwordEvidence(path model.Path, text, generated string) model.Evidence {
	name := r.nameAt(path)
	whole := text == generated
	password := secret.Named(name) && (whole || strings.Contains(strings.ToLower(name), "pass"))
	before, _, inside := strings.Cut(text, generated)
	key := precedingKey().FindStringSubmatch(before[max(len(before)-80, 0):])
	switch {
	case r.isSecretField(path) && (whole || password):
		return model.BySchema
	case password, inside && key != nil && secret.Named(key[1]):
		return model.ByName
	}
	return ""
}
