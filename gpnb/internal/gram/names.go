package gram

import (
	"strconv"
	"strings"
)

// Params returns the parameters under names that differ. A name is as short as
// it can be: "length", but "length[x]" if each input has its own, "se.length" if
// another leaf has a length too, and "trend.length" under a label.
func (k Kernel) Params() []Param {
	names := map[*leaf][]string{}
	(&node{parts: []*node{k.root}}).nameScope("", names)
	var params []Param
	var all []string
	k.root.leaves(func(l *leaf) {
		params, all = append(params, l.params...), append(all, names[l]...)
	})
	for i, name := range Numbered(all) {
		params[i].Name = name
	}
	return params
}

// nameScope names the parameters under n, which share a prefix.
func (n *node) nameScope(prefix string, names map[*leaf][]string) {
	var leaves []*leaf
	var titles []string
	owners := map[string]int{} // how many leaves use a name
	var gather func(*node)
	gather = func(m *node) {
		switch {
		case m != n && m.label != "":
			m.nameScope(prefix+m.label+".", names)
		case m.leaf != nil:
			leaves, titles = append(leaves, m.leaf), append(titles, m.title)
			for i, p := range m.params {
				if i == 0 || p.Name != m.params[i-1].Name {
					owners[p.Name]++
				}
			}
		default:
			for _, part := range m.parts {
				gather(part)
			}
		}
	}
	gather(n)
	for at, title := range Numbered(titles) {
		l := leaves[at]
		for i, p := range l.params {
			name := p.Name
			if owners[name] > 1 {
				name = title + "." + name
			}
			if d := i - l.firstWeight(); l.weights > 1 && d >= 0 && d < l.weights {
				name += "[" + l.inputName(d) + "]"
			}
			names[l] = append(names[l], prefix+name)
		}
	}
}

func (l *leaf) inputName(d int) string {
	if len(l.columns) == l.weights {
		return l.columns[d]
	}
	return strconv.Itoa(d + 1)
}

// Numbered returns names with those that occur more than once told apart as
// "se_1", "se_2".
func Numbered(names []string) []string {
	total, seen := map[string]int{}, map[string]int{}
	for _, name := range names {
		total[name]++
	}
	distinct := make([]string, len(names))
	for i, name := range names {
		if seen[name]++; total[name] > 1 {
			name += "_" + strconv.Itoa(seen[name])
		}
		distinct[i] = name
	}
	return distinct
}

// Terms returns a name for each term of a sum: its label, or its leaves' titles.
func (k Kernel) Terms() []string {
	var names []string
	for _, term := range k.root.terms() {
		names = append(names, term.name())
	}
	return Numbered(names)
}

func (n *node) name() string {
	switch {
	case n.label != "":
		return n.label
	case n.leaf != nil:
		return n.title
	case n.product:
		return n.parts[0].name() + "*" + n.parts[1].name()
	}
	return "(" + strings.Join(Kernel{n}.Terms(), "+") + ")"
}
