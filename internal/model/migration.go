package model

// A Pair is a resource of a migration's source, with what is known of its counterpart.
type Pair struct {
	From *Resource
	// Departure is Delete or Forget for a resource that has left the source's configuration.
	Departure Action
	// To is nil when there is no counterpart, or there are several Candidates.
	To         *Resource
	Candidates []*Resource
	// MatchedBy is "configuration", "address", "import_id", "physical_name" or "logical_name".
	MatchedBy string
	// Configured is what the configuration names as the counterpart.
	Configured string
	// Doubt says why a counterpart may exist though none was found.
	Doubt string
	// Expected is the type that a counterpart would have, where that is known.
	Expected string

	// FromID is the id by which the target's tool adopts the source's object, and ToID the one that
	// the counterpart gives. An id that is not known is empty.
	FromID, ToID string
	// Adopts says that the counterpart takes over some object, and OtherID that it is not the source's.
	Adopts, OtherID bool
	// NoImport says that the provider cannot import the type.
	NoImport bool

	Differences []Difference
	// Unignored are the source's ignored paths that the counterpart does not ignore, as it spells them.
	Unignored []string
	// Unmarked are the counterpart's inputs that only the source marks as secret.
	Unmarked []Path
}

// A Difference is a known input on which a source and its counterpart disagree.
type Difference struct {
	// FromPath and Path are the field on each side, in that side's spelling.
	FromPath, Path Path
	// From and To describe the values, and are empty where the field is not set.
	From, To string
	// AutoNamed says that the counterpart leaves the physical name to its tool.
	AutoNamed bool
	Forces    bool
	// DefaultTags are those of the source's provider that the counterpart does not get.
	DefaultTags []string
}

// An Obstacle is something that the tool in use takes, and that the next refuses or reads in another way.
type Obstacle struct {
	Topic   string `json:"topic"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
	// Blocks says that no release of the next tool takes it.
	Blocks   bool     `json:"blocks"`
	Location Location `json:"location"`
	// Subject names what it is about, with no line or project path.
	Subject string `json:"-"`
}
