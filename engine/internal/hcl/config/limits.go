package config

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/internal/hclfile"
)

// HCL's parser recurses without a limit, and holds all tokens at once.
const (
	maxNesting = 500
	maxTokens  = 2_000_000
	// maxOperators bounds the operators of one expression, each of which deepens its tree.
	maxOperators = 10_000
	// safeOpeners is as many brackets and operators as the stack takes however they are arranged.
	// Most files have fewer, and are not scanned twice.
	safeOpeners = 8_000
)

type lexer func(text []byte, name string, start hcl.Pos) (hclsyntax.Tokens, hcl.Diagnostics)

func checkLimits(name string, text []byte, lex lexer) *Problem {
	tokens, openers := estimate(text)
	if tokens > maxTokens {
		return tooManyTokens(name)
	}
	if openers <= safeOpeners {
		return nil
	}
	scanned, _ := lex(text, name, hcl.InitialPos)
	return checkNesting(scanned)
}

func tooManyTokens(name string) *Problem {
	return &Problem{At: hcl.Range{Filename: name}, Limit: true, Message: fmt.Sprintf("the file has more than the limit of %d words and symbols", maxTokens)}
}

func tooDeep(at hcl.Range) *Problem {
	return &Problem{At: at, Limit: true, Message: fmt.Sprintf(
		"an expression nests deeper than the limit of %d, or has more than %d operators", maxNesting, maxOperators)}
}

func estimate(text []byte) (tokens, openers int) {
	inWord, last := false, byte(0)
	for _, c := range text {
		word := c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
		if c != ' ' && (!word || !inWord) {
			tokens++
		}
		inWord = word
		switch c {
		case '(', '[', '{', '?', '!', '+', '*', '/', '%', '&', '|', '<', '>':
			openers++
		case '=':
			if last == '=' {
				openers++
			}
		case '-':
			// After a letter it is part of a name.
			if last|0x20 < 'a' || last|0x20 > 'z' {
				openers++
			}
		}
		last = c
	}
	return tokens, openers
}

func checkNesting(tokens hclsyntax.Tokens) *Problem {
	// Each open bracket has the count of operators since the last separator in it.
	open, operators, directives := []int{0}, 0, 0
	for i, token := range tokens {
		last := len(open) - 1
		switch token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp:
			open = append(open, 0)
		case hclsyntax.TokenOBrack:
			open[last]++
			operators++
			open = append(open, 0)
		case hclsyntax.TokenTemplateControl:
			open = append(open, 0)
			directives = max(0, directives+hclfile.DirectiveDepth(tokens[i+1]))
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			if last > 0 {
				operators -= open[last]
				open = open[:last]
			}
		case hclsyntax.TokenComma, hclsyntax.TokenEqual:
			operators -= open[last]
			open[last] = 0
		case hclsyntax.TokenQuestion, hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenPlus, hclsyntax.TokenStar,
			hclsyntax.TokenSlash, hclsyntax.TokenPercent, hclsyntax.TokenAnd, hclsyntax.TokenOr, hclsyntax.TokenEqualOp,
			hclsyntax.TokenNotEqual, hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq, hclsyntax.TokenGreaterThan,
			hclsyntax.TokenGreaterThanEq:
			open[last]++
			operators++
		}
		if len(open)+directives > maxNesting || operators > maxOperators {
			return tooDeep(token.Range)
		}
	}
	return nil
}
