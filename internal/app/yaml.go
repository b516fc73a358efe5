package app

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
)

// checkKeys refuses a key that is not text. It comes from a comma, as in {daily_credits: 2,000},
// and the decoder would silently drop the whole section.
func checkKeys(data []byte) error {
	file, err := parser.ParseBytes(data, 0)
	if err != nil {
		return err
	}
	file.Docs = slices.DeleteFunc(file.Docs, func(doc *ast.DocumentNode) bool { return doc.Body == nil }) // which the filter cannot walk
	for _, node := range ast.FilterFile(ast.MappingValueType, file) {
		switch key := node.(*ast.MappingValueNode).Key; key.Type() {
		case ast.IntegerType, ast.FloatType, ast.BoolType, ast.NullType:
			return fmt.Errorf("line %d: %s is read as a key; write numbers without commas, as 2000 or 0.5, and quote a key that is a number",
				key.GetToken().Position.Line, key.GetToken().Value)
		default:
		}
	}
	return nil
}

// explain words a decoder's error for someone who does not read Go.
func explain(err error) error {
	e, ok := errors.AsType[yaml.Error](err)
	if !ok || e.GetToken() == nil {
		return err
	}
	message := e.GetMessage()
	if wrong, ok := errors.AsType[*yaml.TypeError](err); ok {
		switch wrong.DstType.Kind() {
		case reflect.String:
			message = "this takes text; put it in quotes"
		case reflect.Bool:
			message = "this takes true or false"
		case reflect.Int, reflect.Float64:
			message = "this takes a plain number, such as 2000"
		default:
		}
	}
	return fmt.Errorf("line %d: %s", e.GetToken().Position.Line, message)
}
