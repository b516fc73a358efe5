// Package rule evaluates the expressions of a pipeline file against a record.
// It adds one thing to expr-lang: a missing fact is unknown, never zero or false.
package rule

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"

	"github.com/leadline/leadline/lead"
)

// Expr computes a value from a record's facts.
type Expr struct {
	facts []lead.Fact
	// program is nil when the expression is just one fact.
	program *vm.Program
	// handlesNil is set when the expression deals with missing facts itself, through nil or ??.
	handlesNil bool
}

// Compile checks an expression's syntax, names and types.
func Compile(source string) (*Expr, error) {
	tree, err := parser.Parse(source)
	if err != nil {
		return nil, describe(source, err)
	}
	return compile(tree.Node)
}

func compile(node ast.Node, options ...expr.Option) (*Expr, error) {
	source := node.String()
	b := binder{known: lead.Facts()}
	ast.Walk(&node, &b)
	if b.err != nil {
		return nil, describe(source, b.err)
	}
	e := &Expr{facts: b.used, handlesNil: b.handlesNil}
	types := map[string]any{}
	for i, f := range e.facts {
		types[variable(i)] = f.Zero
	}
	program, err := expr.Compile(node.String(), append(options, expr.Env(types))...)
	if err != nil {
		return nil, describe(source, err)
	}
	if _, bare := node.(*ast.IdentifierNode); !bare || len(e.facts) != 1 {
		e.program = program
	}
	return e, nil
}

// Value returns the result, or nil when a fact that it needs is unknown.
func (e *Expr) Value(r *lead.Record) any {
	if e.program == nil {
		return e.facts[0].Get(r)
	}
	env := make(map[string]any, len(e.facts))
	for i, f := range e.facts {
		v := f.Get(r)
		if v == nil && !e.handlesNil {
			return nil
		}
		env[variable(i)] = v
	}
	v, err := expr.Run(e.program, env)
	if err != nil {
		return nil // such as int("many"): this lead's data cannot decide it
	}
	return v
}

// Facts lists the facts that the expression reads.
func (e *Expr) Facts() []lead.Fact { return e.facts }

// Fact returns the fact that the expression consists of, if it is no more than that.
func (e *Expr) Fact() (lead.Fact, bool) {
	if e.program != nil {
		return lead.Fact{}, false
	}
	return e.facts[0], true
}

func variable(i int) string { return "fact" + lead.Text(i) }

// binder replaces each reference to a fact with a variable.
type binder struct {
	known      []lead.Fact
	used       []lead.Fact
	handlesNil bool
	err        error
}

func (b *binder) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.NilNode:
		b.handlesNil = true
	case *ast.BinaryNode:
		b.handlesNil = b.handlesNil || n.Operator == "??"
		if slices.Contains([]string{"==", "!=", "in"}, n.Operator) {
			b.checkLiterals(n.Left, n.Right)
			b.checkLiterals(n.Right, n.Left)
		}
	case *ast.IdentifierNode:
		b.bindKnown(node, n.Value)
	case *ast.MemberNode:
		property, ok := n.Property.(*ast.StringNode)
		if !ok {
			return
		}
		switch owner := n.Node.String(); owner {
		case "lead.extra":
			b.bind(node, lead.ExtraFact(property.Value))
		case "lead", "company":
			if name := owner + "." + property.Value; name != "lead.extra" && !b.bindKnown(node, name) {
				b.err = fmt.Errorf("there is no fact %s; there are %s", name, b.namesUnder(owner))
			}
		}
	}
}

func (b *binder) bindKnown(node *ast.Node, name string) bool {
	i := slices.IndexFunc(b.known, func(f lead.Fact) bool { return f.Name == name })
	if i >= 0 {
		b.bind(node, b.known[i])
	}
	return i >= 0
}

func (b *binder) bind(node *ast.Node, f lead.Fact) {
	ast.Patch(node, &ast.IdentifierNode{Value: variable(len(b.used))})
	b.used = append(b.used, f)
}

func (b *binder) namesUnder(owner string) string {
	var names []string
	for _, f := range b.known {
		if name, ok := strings.CutPrefix(f.Name, owner+"."); ok {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

// describe drops expr's own excerpt, which would show our variables.
func describe(source string, err error) error {
	if e, ok := errors.AsType[*file.Error](err); ok {
		return fmt.Errorf("in `%s`: %s", source, e.Message)
	}
	return fmt.Errorf("in `%s`: %w", source, err)
}
