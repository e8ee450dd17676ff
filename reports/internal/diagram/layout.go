package diagram

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/width"
)

// The measures, in pixels. Text is set in a monospaced font, so that its width is known here.
const (
	cellWidth     = 7.4
	boxHeight     = 46
	boxPadding    = 12
	rowGap        = 16
	minColumnGap  = 64
	weightedGap   = 76
	margin        = 8
	captionHeight = 26
	maxLabelRunes = 30
	maxStroke     = 5
)

// A Drawing is a diagram with every part in its place.
type Drawing struct {
	Title         string
	Width, Height int
	Captions      []Caption
	Boxes         []Box
	Arrows        []Arrow
}

// A Caption is text centred on a point.
type Caption struct {
	Text string
	X, Y int
}

// A Box is a node with its top left corner and size.
type Box struct {
	Node
	X, Y, Width, Height int
	// Short is the label, cut to fit.
	Short string
}

// An Arrow is an edge as an SVG path.
type Arrow struct {
	Path   string
	Dashed bool
	Width  float64
}

// A band is the horizontal extent of a column.
type band struct{ left, right int }

// Layout places the diagram so that no boxes overlap.
func (d *Diagram) Layout() *Drawing {
	columns, routes := d.arrange()
	untangle(columns)
	bands := d.bands(columns, routes)
	drawing := &Drawing{Title: d.Title}
	top := float64(margin)
	for i, caption := range d.Columns {
		drawing.Captions = append(drawing.Captions, Caption{caption, (bands[i].left + bands[i].right) / 2, margin + captionHeight/2})
		top = margin + captionHeight
	}
	slots := slices.Concat(columns...)
	highest := math.Inf(1)
	for _, s := range slots {
		highest = min(highest, s.y-boxHeight/2)
	}
	for _, s := range slots {
		s.y = math.Round(s.y - highest + top)
		drawing.Height = max(drawing.Height, int(s.y)+boxHeight/2+margin)
		if at := bands[s.column]; s.node >= 0 {
			node := d.Nodes[s.node]
			box := Box{node, at.left, int(s.y) - boxHeight/2, at.right - at.left, boxHeight, shorten(node.Label)}
			drawing.Boxes = append(drawing.Boxes, box)
		}
	}
	for i, route := range routes {
		if len(route.slots) > 1 {
			drawing.Arrows = append(drawing.Arrows, route.arrow(d.Edges[i], bands))
		}
	}
	if len(bands) > 0 {
		drawing.Width = bands[len(bands)-1].right + margin
	}
	return drawing
}

// bands makes each column as wide as its text, and leaves more room after it for thick arrows.
func (d *Diagram) bands(columns [][]*slot, routes []route) []band {
	gaps := make([]int, len(columns))
	for i, route := range routes {
		if d.Edges[i].Weight > 0 {
			gaps[route.slots[0].column] = weightedGap
		}
	}
	bands := make([]band, len(columns))
	left := margin
	for i, column := range columns {
		widest := 0
		if i < len(d.Columns) {
			widest = textWidth(d.Columns[i])
		}
		for _, s := range column {
			if s.node >= 0 {
				widest = max(widest, textWidth(shorten(d.Nodes[s.node].Label)), textWidth(d.Nodes[s.node].Detail))
			}
		}
		bands[i] = band{left, left + widest + 2*boxPadding}
		left = bands[i].right + minColumnGap + gaps[i]
	}
	return bands
}

type point struct{ x, y int }

func (r route) arrow(edge Edge, bands []band) Arrow {
	var points []point
	for i, s := range r.slots {
		if i > 0 {
			points = append(points, point{bands[s.column].left, int(s.y)})
		}
		if i < len(r.slots)-1 {
			points = append(points, point{bands[s.column].right, int(s.y)})
		}
	}
	if r.reversed {
		// The edge that closes a cycle would otherwise lie on the one that opens it.
		for i := range points {
			points[i].y += boxHeight / 3
		}
		slices.Reverse(points)
	}
	var path strings.Builder
	fmt.Fprintf(&path, "M%d %d", points[0].x, points[0].y)
	for i, to := range points[1:] {
		from := points[i]
		middle := (from.x + to.x) / 2
		fmt.Fprintf(&path, "C%d %d %d %d %d %d", middle, from.y, middle, to.y, to.x, to.y)
	}
	return Arrow{path.String(), edge.Dashed, min(1+float64(edge.Weight)/3, maxStroke)}
}

func textWidth(text string) int {
	cells := 0
	for _, r := range text {
		cells++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			cells++
		}
	}
	return int(math.Ceil(float64(cells) * cellWidth))
}

// shorten keeps the end of a label, which is what tells paths apart.
func shorten(label string) string {
	runes := []rune(label)
	if len(runes) <= maxLabelRunes {
		return label
	}
	end := string(runes[len(runes)-maxLabelRunes+1:])
	return "…" + end[max(strings.Index(end, "/"), 0):]
}
