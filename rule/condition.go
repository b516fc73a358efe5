package rule

import (
	"slices"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"

	"github.com/leadline/leadline/lead"
)

// Condition is an expression that is true, false or unknown. An unknown part
// does not hide a known answer: "unknown or true" is true.
type Condition struct {
	facts []lead.Fact
	judge func(*lead.Record) lead.Verdict
}

// CompileCondition checks a condition. An empty one is nil, which always holds.
func CompileCondition(source string) (*Condition, error) {
	if source == "" {
		return nil, nil
	}
	tree, err := parser.Parse(source)
	if err != nil {
		return nil, describe(source, err)
	}
	return condition(tree.Node)
}

// Judge returns the verdict for a record.
func (c *Condition) Judge(r *lead.Record) lead.Verdict {
	if c == nil {
		return lead.Yes
	}
	return c.judge(r)
}

// Holds reports whether the condition is known to be true.
func (c *Condition) Holds(r *lead.Record) bool { return c.Judge(r) == lead.Yes }

// Facts lists the facts that the condition reads.
func (c *Condition) Facts() []lead.Fact {
	if c == nil {
		return nil
	}
	return c.facts
}

func condition(node ast.Node) (*Condition, error) {
	switch n := node.(type) {
	case *ast.BinaryNode:
		switch n.Operator {
		case "&&", "and":
			return junction(n, lead.No)
		case "||", "or":
			return junction(n, lead.Yes)
		}
	case *ast.UnaryNode:
		if n.Operator == "!" || n.Operator == "not" {
			return negation(n)
		}
	}
	e, err := compile(node, expr.AsBool())
	if err != nil {
		return nil, err
	}
	return &Condition{facts: e.facts, judge: func(r *lead.Record) lead.Verdict {
		switch e.Value(r) {
		case true:
			return lead.Yes
		case false:
			return lead.No
		}
		return lead.Unknown
	}}, nil
}

// junction joins two conditions, either of which settles the whole when it is decisive.
func junction(n *ast.BinaryNode, decisive lead.Verdict) (*Condition, error) {
	left, err := condition(n.Left)
	if err != nil {
		return nil, err
	}
	right, err := condition(n.Right)
	if err != nil {
		return nil, err
	}
	return &Condition{facts: slices.Concat(left.facts, right.facts), judge: func(r *lead.Record) lead.Verdict {
		switch a, b := left.judge(r), right.judge(r); {
		case a == decisive || b == decisive:
			return decisive
		case a == b:
			return a
		}
		return lead.Unknown
	}}, nil
}

func negation(n *ast.UnaryNode) (*Condition, error) {
	inner, err := condition(n.Node)
	if err != nil {
		return nil, err
	}
	opposite := map[lead.Verdict]lead.Verdict{lead.Yes: lead.No, lead.No: lead.Yes, lead.Unknown: lead.Unknown}
	return &Condition{facts: inner.facts, judge: func(r *lead.Record) lead.Verdict { return opposite[inner.judge(r)] }}, nil
}
