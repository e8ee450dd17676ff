# METADATA
# description: Grouping for rules that may meet thousands of keys.
package lib.pairs

# METADATA
# description: |
#   The set of values of each key among some [key, value] pairs. A rule with keys does the same,
#   but OPA compares each of its keys with all the others.
grouped(given) := groups if {
	sorted := sort(given)
	starts := [i | some i, pair in sorted; not _continues(pair[0], array.slice(sorted, i - 1, i))]
	bounds := array.concat(starts, [count(sorted)])
	groups := {sorted[start][0]: values |
		some i, start in starts
		values := {pair[1] | some pair in array.slice(sorted, start, bounds[i + 1])}
	}
}

_continues(key, before) if before[0][0] == key
