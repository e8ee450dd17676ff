package function

import fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

// A WrittenCondition is one for the XR, as a function's input or a program's output spells it.
type WrittenCondition struct {
	Type    string `json:"type"`
	Status  string `json:"status"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

// A ConditionSetter is an entry of a list of conditions. Of two with one type the first counts, unless
// the second is forced.
type ConditionSetter struct {
	Target    string           `json:"target"`
	Force     bool             `json:"force"`
	Condition WrittenCondition `json:"condition"`
}

// AddCondition sets a condition on the XR, and on its claim if the target says so.
func (r *Response) AddCondition(written WrittenCondition, target string) {
	c := &fnv1.Condition{
		Type: written.Type, Reason: written.Reason, Message: &written.Message,
		Status: fnv1.Status_STATUS_CONDITION_UNKNOWN, Target: fnv1.Target_TARGET_COMPOSITE.Enum(),
	}
	switch written.Status {
	case "True":
		c.Status = fnv1.Status_STATUS_CONDITION_TRUE
	case "False":
		c.Status = fnv1.Status_STATUS_CONDITION_FALSE
	}
	if target == "CompositeAndClaim" {
		c.Target = fnv1.Target_TARGET_COMPOSITE_AND_CLAIM.Enum()
	}
	r.Conditions = append(r.Conditions, c)
}
