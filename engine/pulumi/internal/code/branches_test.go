package code

import (
	"regexp"
	"strings"
	"testing"
)

func TestBranchesThatAValueDecides(t *testing.T) {
	const (
		ts = "const stage = process.env.STAGE ?? 'dev';\n"
		py = "stage = os.getenv('STAGE', 'dev')\n"
	)
	// A line that ends in "ran" has made a resource. want is the line of the condition, or 0.
	for name, test := range map[string]struct {
		file, text string
		want       int
	}{
		"if":              {"a.ts", "if (process.env.STAGE === 'prod') {\n  new aws.sqs.Queue('q');\n}", 1},
		"one line":        {"a.ts", ts + "if (stage === 'prod') new Queue('q');", 2},
		"else":            {"a.ts", ts + "if (stage === 'dev') {\n  new Queue('a'); // ran\n} else {\n  new Queue('b');\n}", 2},
		"long condition":  {"a.ts", ts + "if (\n  big &&\n  stage === 'prod'\n) {\n  new Queue('q');\n}", 2},
		"switch":          {"a.ts", ts + "switch (stage) {\n  case 'prod':\n    new Queue('q');\n}", 2},
		"choice":          {"a.ts", ts + "const q = stage === 'prod'\n  ? new Queue('q')\n  : undefined;", 2},
		"and":             {"a.ts", ts + "const isProd = stage === 'prod';\nisProd && new Queue('q');", 3},
		"each":            {"a.ts", ts + "stage.split(',').forEach((s) => {\n  new Queue(s);\n});", 2},
		"function":        {"a.ts", ts + "function watch() {\n  alarm();\n}\nconst alarm = () => new Alarm('a');\nif (stage) watch();", 6},
		"early return":    {"a.ts", ts + "function f() {\n  if (stage !== 'prod') return;\n  new Queue('q');\n}", 3},
		"key":             {"a.ts", "const c = {\n  stage: process.env.STAGE,\n};\nif (c.stage) new Queue('q');", 4},
		"python":          {"a.py", py + "if big:\n    pass\nelif stage == 'prod':\n\n    aws.sqs.Queue('q')", 4},
		"python choice":   {"a.py", py + "q = Queue(\n    'q',\n) if stage == 'prod' else None", 4},
		"comprehension":   {"a.py", py + "qs = [\n    Queue(s)\n    for s in stage.split()\n]", 4},
		"go":              {"a.go", "switch os.Getenv(\"STAGE\") {\ncase \"prod\":\n\tsqs.NewQueue(ctx, \"q\", nil)\n}", 1},
		"crlf":            {"a.py", strings.ReplaceAll(py+"for s in all:\n  if s != stage:\n    continue\n  Queue(s)", "\n", "\r\n"), 3},
		"taken":           {"a.ts", ts + "if (stage === 'dev') {\n  new Queue('q'); // ran\n}", 0},
		"only a check":    {"a.ts", ts + "if (!stage) {\n  throw new Error('x');\n}\nif (big) new Queue('q');", 0},
		"only a value":    {"a.ts", ts + "if (big) new Queue(stage);", 0},
		"only a setting":  {"a.py", py + "if stage == 'prod':\n    options = pulumi.ResourceOptions(protect=True)", 0},
		"other key":       {"a.ts", "const c = { stage: process.env.STAGE, big: false };\nif (c.big) new Queue('q');", 0},
		"from a resource": {"a.ts", ts + "const a = new Queue(stage); // ran\nif (a && big) new Queue('b');", 0},
		"comment":         {"a.ts", ts + "if (stage) {\n  // new Queue('q');\n}\n// stage && new Queue('q');", 0},
		"definition":      {"a.py", py + "if stage:\n    class Names(dict):\n        pass", 0},
		"go error":        {"a.go", "if os.Getenv(\"STAGE\") == \"\" {\n\treturn errors.New(\"x\")\n}\nif big {\n\tNewQueue(ctx)\n}", 0},
	} {
		reached := map[Line]bool{}
		for i, line := range strings.Split(test.text, "\n") {
			reached[Line{test.file, i + 1}] = strings.HasSuffix(line, "ran")
		}
		branches := index(t, "-- "+test.file+" --\n"+test.text+"\n").BranchesBeyond(reached)
		if got := branches.DecidedBy(regexp.MustCompile(`\bSTAGE\b`)).Line; got != test.want {
			t.Errorf("%s: the condition is on line %d, want %d", name, got, test.want)
		}
	}
}
