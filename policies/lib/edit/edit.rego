# METADATA
# description: The edits that several rules propose.
package lib.edit

# METADATA
# description: The correction of a fault's misspelt name, or no edit if that is not obvious.
respell(fault) := [{"op": "respell", "from": fault.misspelt, "to": fault.nearest} | fault.misspelt != ""]
