package model

import "strings"

// WithoutStack shortens a URN to its types and its name, and leaves any other address as it is.
func WithoutStack(address string) string {
	if parts := strings.SplitN(address, "::", 3); len(parts) == 3 && strings.HasPrefix(address, "urn:") {
		return parts[2]
	}
	return address
}

// ByAddress indexes resources.
func ByAddress(resources []*Resource) map[string]*Resource {
	index := make(map[string]*Resource, len(resources))
	for _, resource := range resources {
		index[resource.Address] = resource
	}
	return index
}

// ByAddress indexes a graph's resources. It is nil for a nil graph.
func (g *Graph) ByAddress() map[string]*Resource {
	if g == nil {
		return nil
	}
	return ByAddress(g.Resources)
}
