package funcs

import (
	"errors"
	"math/big"
	"net"
	"regexp"
	"sync"

	"github.com/apparentlymart/go-cidr/cidr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/gocty"
)

func networkFunctions() map[string]builtin {
	return map[string]builtin{
		"cidrcontains": pure(define(cty.Bool, []cty.Type{cty.String, cty.String}, onNetwork(containsAddress))),
		"cidrhost":     pure(define(cty.String, []cty.Type{cty.String, cty.Number}, onNetwork(host))),
		"cidrnetmask":  pure(define(cty.String, []cty.Type{cty.String}, onNetwork(netmask))),
		"cidrsubnet":   pure(define(cty.String, []cty.Type{cty.String, cty.Number, cty.Number}, onNetwork(subnet))),
		"cidrsubnets": pure(function.New(&function.Spec{
			Params:   []function.Parameter{{Type: cty.String}},
			VarParam: &function.Parameter{Type: cty.Number},
			Type:     function.StaticReturnType(cty.List(cty.String)),
			Impl:     func(args []cty.Value, _ cty.Type) (cty.Value, error) { return onNetwork(subnets)(args) },
		})),
	}
}

// OpenTofu reads an octet with leading zeros as decimal, where Go refuses it.
var leadingZeros = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|\.)0+(\d)`) })

func withoutLeadingZeros(address string) string {
	return leadingZeros().ReplaceAllString(address, "$1$2")
}

func onNetwork(run func(network *net.IPNet, rest []cty.Value) (cty.Value, error)) func([]cty.Value) (cty.Value, error) {
	return func(args []cty.Value) (cty.Value, error) {
		_, network, err := net.ParseCIDR(withoutLeadingZeros(args[0].AsString()))
		if err != nil {
			return cty.NilVal, errors.New("argument 1 is no CIDR block, such as 10.0.0.0/16")
		}
		return run(network, args[1:])
	}
}

func host(network *net.IPNet, args []cty.Value) (cty.Value, error) {
	var number *big.Int
	if err := gocty.FromCtyValue(args[0], &number); err != nil {
		return cty.NilVal, err
	}
	address, err := cidr.HostBig(network, number)
	return cty.StringVal(address.String()), err
}

func netmask(network *net.IPNet, _ []cty.Value) (cty.Value, error) {
	if network.IP.To4() == nil {
		return cty.NilVal, errArguments
	}
	return cty.StringVal(net.IP(network.Mask).String()), nil
}

func subnet(network *net.IPNet, args []cty.Value) (cty.Value, error) {
	var bits int
	var number *big.Int
	if gocty.FromCtyValue(args[0], &bits) != nil || gocty.FromCtyValue(args[1], &number) != nil {
		return cty.NilVal, errArguments
	}
	part, err := cidr.SubnetBig(network, bits, number)
	return cty.StringVal(part.String()), err
}

func subnets(network *net.IPNet, args []cty.Value) (cty.Value, error) {
	if len(args) == 0 {
		return cty.ListValEmpty(cty.String), nil
	}
	prefix, width := network.Mask.Size()
	var parts []cty.Value
	var last *net.IPNet
	for _, arg := range args {
		var bits int
		if gocty.FromCtyValue(arg, &bits) != nil || bits < 1 || prefix+bits > width {
			return cty.NilVal, errArguments
		}
		if last == nil {
			last, _ = cidr.PreviousSubnet(network, prefix+bits)
		}
		next, wrapped := cidr.NextSubnet(last, prefix+bits)
		if wrapped || !network.Contains(next.IP) {
			return cty.NilVal, errors.New("the subnets do not fit in the network")
		}
		parts = append(parts, cty.StringVal(next.String()))
		last = next
	}
	return cty.ListVal(parts), nil
}

func containsAddress(network *net.IPNet, args []cty.Value) (cty.Value, error) {
	text := withoutLeadingZeros(args[0].AsString())
	first := net.ParseIP(text)
	last := first
	if first == nil {
		_, inner, err := net.ParseCIDR(text)
		if err != nil {
			return cty.NilVal, err
		}
		first, last = cidr.AddressRange(inner)
	}
	if (first.To4() == nil) != (network.IP.To4() == nil) {
		return cty.NilVal, errArguments
	}
	return cty.BoolVal(network.Contains(first) && network.Contains(last)), nil
}
