package patchtransform

import (
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// The input as it is written. A pointer tells an absent field from an empty one.

type input struct {
	function.Header
	PatchSets []struct {
		Name    string       `json:"name"`
		Patches []patchInput `json:"patches"`
	} `json:"patchSets"`
	Environment struct {
		Patches []patchInput `json:"patches"`
	} `json:"environment"`
	Resources []templateInput `json:"resources"`
	Secret    struct {
		Name      string       `json:"name"`
		Namespace string       `json:"namespace"`
		Patches   []patchInput `json:"patches"`
	} `json:"writeConnectionSecretToRef"`
}

type templateInput struct {
	Name              string          `json:"name"`
	Base              function.Object `json:"base"`
	Patches           []patchInput    `json:"patches"`
	ConnectionDetails []detailInput   `json:"connectionDetails"`
	ReadinessChecks   []checkInput    `json:"readinessChecks"`
}

type patchInput struct {
	Type          string           `json:"type"`
	PatchSetName  string           `json:"patchSetName"`
	FromFieldPath string           `json:"fromFieldPath"`
	ToFieldPath   *string          `json:"toFieldPath"`
	Combine       *combineInput    `json:"combine"`
	Transforms    []transformInput `json:"transforms"`
	Policy        struct {
		FromFieldPath *string `json:"fromFieldPath"`
		ToFieldPath   *string `json:"toFieldPath"`
		MergeOptions  *struct {
			KeepMapValues bool `json:"keepMapValues"`
			AppendSlice   bool `json:"appendSlice"`
		} `json:"mergeOptions"`
	} `json:"policy"`
}

type combineInput struct {
	Variables []struct {
		FromFieldPath string `json:"fromFieldPath"`
	} `json:"variables"`
	Strategy string `json:"strategy"`
	String   *struct {
		Format string `json:"fmt"`
	} `json:"string"`
}

type transformInput struct {
	Type    string          `json:"type"`
	Math    *mathInput      `json:"math"`
	Map     function.Object `json:"map"`
	Match   *matchInput     `json:"match"`
	String  *stringInput    `json:"string"`
	Convert *convertInput   `json:"convert"`
}

type mathInput struct {
	Type     string `json:"type"`
	Multiply *int64 `json:"multiply"`
	ClampMin *int64 `json:"clampMin"`
	ClampMax *int64 `json:"clampMax"`
}

type matchInput struct {
	Patterns      []patternInput `json:"patterns"`
	FallbackValue any            `json:"fallbackValue"`
	FallbackTo    string         `json:"fallbackTo"`
}

type patternInput struct {
	Type    string  `json:"type"`
	Literal *string `json:"literal"`
	Regexp  *string `json:"regexp"`
	Result  any     `json:"result"`
}

type stringInput struct {
	Type    string  `json:"type"`
	Format  *string `json:"fmt"`
	Convert *string `json:"convert"`
	Trim    *string `json:"trim"`
	Regexp  *struct {
		Match string `json:"match"`
		Group int    `json:"group"`
	} `json:"regexp"`
	Join *struct {
		Separator string `json:"separator"`
	} `json:"join"`
	Replace *struct {
		Search  string `json:"search"`
		Replace string `json:"replace"`
	} `json:"replace"`
}

type convertInput struct {
	ToType string  `json:"toType"`
	Format *string `json:"format"`
}

type checkInput struct {
	Type           string  `json:"type"`
	FieldPath      *string `json:"fieldPath"`
	MatchString    *string `json:"matchString"`
	MatchInteger   *int64  `json:"matchInteger"`
	MatchCondition *struct {
		Type   string `json:"type"`
		Status string `json:"status"`
	} `json:"matchCondition"`
}

type detailInput struct {
	Name          string  `json:"name"`
	Type          string  `json:"type"`
	SecretKey     *string `json:"fromConnectionSecretKey"`
	FromFieldPath *string `json:"fromFieldPath"`
	Value         *string `json:"value"`
}
