package reports

import (
	"io"

	"github.com/iac-advisor/iac-advisor/analyze"
)

// previewRegoInput writes one document after the other, so that a single one is a file that opa takes as input.
func previewRegoInput(w io.Writer, result *analyze.Result, _ Options) error {
	for _, input := range result.RegoInputs {
		if err := writeJSON(w, input); err != nil {
			return err
		}
	}
	return nil
}
