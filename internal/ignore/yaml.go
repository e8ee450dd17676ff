package ignore

import "strings"

// yamlEnd goes by indentation, which also works for the YAML inside a template.
func yamlEnd(lines []string, first int) int {
	depth := indent(lines[first])
	head := strings.TrimSpace(lines[first])
	whole := strings.HasPrefix(head, "---") || strings.HasPrefix(head, "apiVersion:") && startsDocument(lines, first)
	last := first
	for i := first + 1; i < len(lines); i++ {
		text := strings.TrimSpace(lines[i])
		if text == "" || isCommentLine(text) || strings.HasPrefix(text, "{{") && indent(lines[i]) <= depth {
			continue
		}
		// A key's list may stand at the key's own depth.
		level := whole || strings.HasPrefix(text, "- ") && !strings.HasPrefix(head, "- ")
		if indent(lines[i]) < depth || indent(lines[i]) == depth && (!level || strings.HasPrefix(text, "---")) {
			break
		}
		last = i
	}
	return last
}

func startsDocument(lines []string, first int) bool {
	for i := first - 1; i >= 0; i-- {
		if text := strings.TrimSpace(lines[i]); text != "" && !isCommentLine(text) && !strings.HasPrefix(text, "{{") {
			return strings.HasPrefix(text, "---") || indent(lines[i]) < indent(lines[first])
		}
	}
	return true
}
