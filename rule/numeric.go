package rule

import "reflect"

// Numeric reports whether the expression gives a number, as opposed to text that may look like one.
func (e *Expr) Numeric() bool {
	var t reflect.Type
	if fact, ok := e.Fact(); ok {
		t = reflect.TypeOf(fact.Zero)
	} else {
		t = e.program.Node().Type()
	}
	return t.Kind() == reflect.Int || t.Kind() == reflect.Float64
}
