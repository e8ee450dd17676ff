package lib.pairs_test

import data.lib.pairs

test_values_are_grouped_by_key if {
	pairs.grouped({["b", 1], [["a"], 2], ["b", 3], ["c", 1]}) == {["a"]: {2}, "b": {1, 3}, "c": {1}}
}

test_no_pairs_make_no_groups if pairs.grouped(set()) == {}
