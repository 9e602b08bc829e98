package sandbox

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"
)

const (
	// chunkName begins each error, before the number of its line.
	chunkName = "line"
	maxDepth  = 200
	// The guards are locals whose names no script can spell.
	textGuard, keyGuard = "(text)", "(key)"
)

// Incomplete reports whether more lines might make code whole.
func Incomplete(code string) bool {
	unfinished := func(code string) bool {
		_, err := parse.Parse(strings.NewReader(code), chunkName)
		syntax, ok := errors.AsType[*parse.Error](err)
		return ok && syntax.Pos.Line == parse.EOF && syntax.Message != "unterminated string"
	}
	_, err := parseChunk(code)
	return err != nil && len(code) <= MaxCode && (unfinished(code) || unfinished("return "+code))
}

func parseChunk(code string) ([]ast.Stmt, error) {
	if len(code) > MaxCode {
		return nil, fmt.Errorf("a script may have at most %d KiB", MaxCode>>10)
	}
	code = strings.TrimPrefix(code, "\ufeff")
	chunk, err := parse.Parse(strings.NewReader("return "+code), chunkName)
	if err != nil {
		chunk, err = parse.Parse(strings.NewReader(code), chunkName)
	}
	if syntax, ok := errors.AsType[*parse.Error](err); ok {
		if syntax.Pos.Line == parse.EOF {
			return nil, fmt.Errorf("%s at the end of the script", syntax.Message)
		}
		return nil, fmt.Errorf("%s:%d: %s near %.40q", chunkName, syntax.Pos.Line, syntax.Message, syntax.Token)
	}
	return chunk, err
}

// compile returns a function that takes the two guards.
func compile(code string) (proto *lua.FunctionProto, err error) {
	defer func() {
		if crash := recover(); crash != nil {
			err = fmt.Errorf("the script cannot be compiled: %v", crash)
		}
	}()
	chunk, err := parseChunk(code)
	if err != nil {
		return nil, err
	}
	if !guard(reflect.ValueOf(chunk), 0) {
		return nil, fmt.Errorf("the script nests over %d deep", maxDepth)
	}
	guards := &ast.LocalAssignStmt{Names: []string{textGuard, keyGuard}, Exprs: []ast.Expr{&ast.Comma3Expr{}}}
	if proto, err = lua.Compile(append([]ast.Stmt{guards}, chunk...), chunkName); err == nil {
		dropTailCalls(proto)
	}
	return proto, err
}

// guard sends each joined string, and each key that is assigned to, through a check.
// It reports false for a tree that is too deep to compile.
func guard(node reflect.Value, depth int) bool {
	switch node.Kind() {
	case reflect.Slice:
		for i := range node.Len() {
			if !guard(node.Index(i), depth) {
				return false
			}
		}
	case reflect.Interface, reflect.Pointer:
		if node.IsNil() {
			return true
		}
		parts := reflect.ValueOf(node.Interface()).Elem()
		for i := range parts.NumField() {
			if depth > maxDepth || !guard(parts.Field(i), depth+1) {
				return false
			}
		}
		guardOne(node)
	}
	return true
}

func guardOne(node reflect.Value) {
	switch n := node.Interface().(type) {
	case *ast.StringConcatOpExpr:
		node.Set(reflect.ValueOf(through(textGuard, n)))
	case *ast.Field:
		n.Key = guardKey(n.Key)
	case *ast.AssignStmt:
		for _, target := range n.Lhs {
			if place, ok := target.(*ast.AttrGetExpr); ok {
				place.Key = guardKey(place.Key)
			}
		}
	}
}

func guardKey(key ast.Expr) ast.Expr {
	if _, named := key.(*ast.StringExpr); named || key == nil {
		return key
	}
	return through(keyGuard, key)
}

func through(name string, value ast.Expr) ast.Expr {
	switch several := value.(type) {
	case *ast.FuncCallExpr:
		several.AdjustRet = true
	case *ast.Comma3Expr:
		several.AdjustRet = true
	}
	call := &ast.FuncCallExpr{Func: &ast.IdentExpr{Value: name}, Args: []ast.Expr{value}, AdjustRet: true}
	call.SetLine(value.Line())
	call.SetLastLine(value.LastLine())
	call.Func.SetLine(value.Line())
	return call
}

// dropTailCalls makes plain calls of them, which the return that follows each allows.
// After an error, gopher-lua allocates for every tail call that led to it.
func dropTailCalls(proto *lua.FunctionProto) {
	const opShift = 26
	for i, instruction := range proto.Code {
		if int(instruction>>opShift) == lua.OP_TAILCALL {
			proto.Code[i] = instruction&(1<<opShift-1) | uint32(lua.OP_CALL)<<opShift
		}
	}
	for _, inner := range proto.FunctionPrototypes {
		dropTailCalls(inner)
	}
}
