package provider

import (
	"encoding/json"
	"net"
	"regexp"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/provider/internal/record"
)

// formats judge an ARN or an id only so far as to tell it from a name, since each type has its own pattern.
var formats = map[record.Format]struct {
	described string
	holds     func(text string) bool
}{
	record.CIDR:    {"a CIDR block, such as 10.0.0.0/16", isCIDR},
	record.Network: {"a CIDR block that starts at its first address, such as 10.0.0.0/16", isNetwork},
	record.JSON:    {"valid JSON", func(text string) bool { return json.Valid([]byte(text)) }},
	record.ARN:     {"an ARN", func(text string) bool { return strings.HasPrefix(text, "arn:") }},
	record.AzureID: {"the id of a resource, such as /subscriptions/...", isAzureID},
}

// leadingZeros were allowed in an address by the Go that older providers were built with.
var leadingZeros = regexp.MustCompile(`\b0+(\d)`)

func parseCIDR(text string) (net.IP, *net.IPNet, error) {
	return net.ParseCIDR(leadingZeros.ReplaceAllString(text, "$1"))
}

func isCIDR(text string) bool {
	_, _, err := parseCIDR(text)
	return err == nil
}

func isNetwork(text string) bool {
	address, network, err := parseCIDR(text)
	return err == nil && (address.To4() == nil || address.Equal(network.IP))
}

func isAzureID(text string) bool { return strings.Contains(text, "/") || uuid.MatchString(text) }

var (
	plainName = regexp.MustCompile(`^[A-Za-z][\w -]*$`)
	uuid      = regexp.MustCompile(`^\w{8}(-\w{4}){3}-\w{12}$`)
)

// isPlainName is false for what a pattern may take besides names: a UUID, or a keyword such as ROOT.
func isPlainName(text string) bool {
	return plainName.MatchString(text) && !uuid.MatchString(text) && text != strings.ToUpper(text)
}

var characters = map[record.Characters]string{
	record.Capitals: "ABCDEFGHIJKLMNOPQRSTUVWXYZ", record.Hyphens: "-", record.Underscores: "_", record.Spaces: " ",
}

func (c *checker) name(f *record.Field, path model.Path, text string) {
	for _, kind := range f.Limits.Name.Refused {
		if strings.ContainsAny(text, characters[kind]) {
			c.refuse(path, Pattern, f.Name, "%s cannot contain %s", item(f, path), kind)
			return
		}
	}
	lengths := &record.Limits{Min: f.Limits.Name.Min, Max: f.Limits.Name.Max}
	if length := float64(len(text)); outside(lengths, length, length) {
		c.refuse(path, Length, f.Name, "the length of %s must be %s", item(f, path), bounds(lengths))
	}
}
