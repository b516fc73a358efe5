package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/leadline/leadline/lead"
)

// checkLiterals refuses to compare a fact with text that it can never be, such as tier == "Hot".
// That would hold for no lead, and nobody would notice.
func (b *binder) checkLiterals(operand, other ast.Node) {
	literals := []ast.Node{other}
	if list, ok := other.(*ast.ArrayNode); ok {
		literals = list.Nodes
	}
	for i, f := range b.used {
		if name, ok := operand.(*ast.IdentifierNode); !ok || name.Value != variable(i) {
			continue
		}
		for _, literal := range literals {
			if text, ok := literal.(*ast.StringNode); ok {
				if could := spellings(f.Name, text.Value); could != nil && !slices.Contains(could, text.Value) {
					b.err = fmt.Errorf("%s is never %q; write %s", f.Name, text.Value, strings.Join(could, " or "))
				}
			}
		}
	}
}

// spellings returns what text would have to be, or nil if the fact can be any text.
func spellings(fact, text string) []string {
	switch fact {
	case "tier":
		return []string{string(lead.Hot), string(lead.Warm), string(lead.Cold), string(lead.Unrated)}
	case "status":
		return []string{string(lead.Enriched), string(lead.NotFound), string(lead.PersonalEmail), string(lead.Waiting)}
	case "lead.seniority":
		return []string{"c_level", "vp", "director", "manager", "individual", "entry"}
	case "lead.email":
		return []string{strings.ToLower(text)}
	case "company.domain":
		if domain := lead.Domain(text); domain != "" {
			return []string{domain}
		}
	}
	return nil
}
