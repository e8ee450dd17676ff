package value

// instancesOperation gives the instances of a block whose keys are unknown. Its operands are the
// value that decides the keys, the stand-in, and any known instances.
const instancesOperation = "instances"

// Instances returns the instances of a block whose count or for_each is unknown. The first is the stand-in.
func Instances(by *Value, instances []*Value) *Value {
	return Pending(instancesOperation, append([]*Value{by}, instances...)...).Many(instances[0])
}

// KeySource returns what decides the keys of a collection that cannot be listed. A block's arguments
// do not decide its keys, so what is computed from those stays the same unknown when one changes.
func (v *Value) KeySource() *Value {
	if isOperation(v, instancesOperation) {
		return v.term.operands[0].Under(v)
	}
	return v
}

// AnyKey returns an unknown that stands for any key of a collection that cannot be listed.
func (v *Value) AnyKey() *Value { return Pending("key", v.KeySource()) }

// partOfEachInstance returns, for an instance at an unknown key, what all instances hold under a
// known key, or nil.
func (v *Value) partOfEachInstance(key *Value) *Value {
	if v.term.operation != "index" || key.partial || !isOperation(v.term.operands[0], instancesOperation) {
		return nil
	}
	operands := v.term.operands[0].term.operands
	parts := make([]*Value, len(operands)-1)
	for i, instance := range operands[1:] {
		part, err := instance.Index(key)
		if err != nil {
			return nil
		}
		parts[i] = part
	}
	return Instances(operands[0], parts)
}
