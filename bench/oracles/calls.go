// Prints what go/types makes of each call in the packages under a folder, in the form that accuracy.mjs reads.
package main

import (
	"encoding/json"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"log"
	"os"
	"path/filepath"
)

type place struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Name string `json:"name"`
}

type call struct {
	place
	Targets  []place `json:"targets"`
	Implicit bool    `json:"implicit"`
}

var files = token.NewFileSet()

func placeOf(position token.Pos, name string) place {
	at := files.PositionFor(position, false)
	return place{at.Filename, at.Line, name}
}

func nameIn(expression ast.Expr) *ast.Ident {
	switch node := ast.Unparen(expression).(type) {
	case *ast.Ident:
		return node
	case *ast.SelectorExpr:
		return node.Sel
	case *ast.IndexExpr:
		return nameIn(node.X)
	case *ast.IndexListExpr:
		return nameIn(node.X)
	}
	return nil
}

func callsIn(file *ast.File, info *types.Info) (calls []call) {
	ast.Inspect(file, func(node ast.Node) bool {
		var name *ast.Ident
		switch typed := node.(type) {
		case *ast.CallExpr:
			name = nameIn(typed.Fun)
		case *ast.CompositeLit:
			name = nameIn(typed.Type)
		}
		if name == nil {
			return true
		}
		one := call{place: placeOf(name.Pos(), name.Name), Targets: []place{}}
		if object := info.Uses[name]; object != nil {
			_, isFunction := object.(*types.Func)
			one.Targets, one.Implicit = []place{placeOf(object.Pos(), object.Name())}, !isFunction
		}
		calls = append(calls, one)
		return true
	})
	return calls
}

func main() {
	var result struct {
		Files []string `json:"files"`
		Calls []call   `json:"calls"`
	}
	// A dependency that is not installed leaves the calls into it unknown, and those are not judged.
	checker := types.Config{Importer: importer.ForCompiler(files, "source", nil), Error: func(error) {}}
	err := filepath.WalkDir(os.Args[1], func(folder string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		listed, err := build.ImportDir(folder, 0)
		if err != nil {
			return nil
		}
		var parsed []*ast.File
		for _, name := range listed.GoFiles {
			file, err := parser.ParseFile(files, filepath.Join(folder, name), nil, 0)
			if err != nil {
				return err
			}
			parsed, result.Files = append(parsed, file), append(result.Files, filepath.Join(folder, name))
		}
		info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
		checker.Check(listed.ImportPath, files, parsed, info)
		for _, file := range parsed {
			result.Calls = append(result.Calls, callsIn(file, info)...)
		}
		return nil
	})
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(result)
	}
	if err != nil {
		log.Fatal(err)
	}
}
