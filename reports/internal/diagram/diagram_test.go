package diagram

import (
	"image"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func TestMermaid(t *testing.T) {
	diagram := &Diagram{
		Columns: []string{"Today", "Empty", "After"},
		Nodes:   []Node{{Label: `a"] --> x["<b>`, Detail: "2 projects"}, {Label: "`b`", Column: 2}},
		Edges:   []Edge{{From: 0, To: 1, Dashed: true}},
	}
	want := `flowchart LR
  subgraph c0 ["Today"]
    n0["a#34;#93; --#62; x#91;#34;#60;b#62;<br>2 projects"]
  end
  subgraph c2 ["After"]
    n1["#96;b#96;"]
  end
  n0 -.-> n1
`
	if diff := cmp.Diff(want, diagram.Mermaid()); diff != "" {
		t.Error(diff)
	}
}

func TestRanksFollowTheLongestPathAndBreakCycles(t *testing.T) {
	diagram := &Diagram{
		Nodes: make([]Node, 4),
		Edges: []Edge{{From: 0, To: 2}, {From: 0, To: 1}, {From: 1, To: 2}, {From: 2, To: 0}},
	}
	if diff := cmp.Diff([]int{0, 1, 2, 0}, diagram.ranks()); diff != "" {
		t.Error(diff)
	}
}

func TestBoxesNeverOverlapOrLeaveTheDrawing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var diagram Diagram
		for _, label := range rapid.SliceOfN(rapid.StringN(0, 60, -1), 1, 12).Draw(t, "labels") {
			diagram.Add(Node{Label: label})
		}
		node := rapid.IntRange(0, len(diagram.Nodes)-1)
		for range rapid.IntRange(0, 20).Draw(t, "edges") {
			if from, to := node.Draw(t, "from"), node.Draw(t, "to"); from != to {
				diagram.Edges = append(diagram.Edges, Edge{From: from, To: to})
			}
		}
		drawing := diagram.Layout()
		if len(drawing.Boxes) != len(diagram.Nodes) || len(drawing.Arrows) != len(diagram.Edges) {
			t.Fatalf("drew %d boxes and %d arrows", len(drawing.Boxes), len(drawing.Arrows))
		}
		var drawn []image.Rectangle
		for _, box := range drawing.Boxes {
			area := image.Rect(box.X, box.Y, box.X+box.Width, box.Y+box.Height)
			if !area.In(image.Rect(0, 0, drawing.Width, drawing.Height)) {
				t.Fatalf("%v leaves the drawing", area)
			}
			for _, other := range drawn {
				if area.Overlaps(other) {
					t.Fatalf("%v overlaps %v", area, other)
				}
			}
			drawn = append(drawn, area)
		}
	})
}
