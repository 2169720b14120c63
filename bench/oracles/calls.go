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
	"regexp"
	"strings"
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

// module checks its own packages from its folder, even where the toolchain has others of the same path.
type module struct {
	folder, path string
	outside      types.Importer
	checked      map[string]*types.Package
	Files        []string `json:"files"`
	Calls        []call   `json:"calls"`
}

func (m *module) Import(path string) (*types.Package, error) {
	if path != m.path && !strings.HasPrefix(path, m.path+"/") {
		return m.outside.Import(path)
	}
	if known := m.checked[path]; known != nil {
		return known, nil
	}
	listed, err := build.ImportDir(m.folder+strings.TrimPrefix(path, m.path), 0)
	if err != nil {
		return nil, err
	}
	var parsed []*ast.File
	for _, name := range listed.GoFiles {
		file, err := parser.ParseFile(files, filepath.Join(listed.Dir, name), nil, 0)
		if err != nil {
			return nil, err
		}
		parsed, m.Files = append(parsed, file), append(m.Files, filepath.Join(listed.Dir, name))
	}
	// A dependency that is not installed leaves the calls into it unknown, and those are not judged.
	checker := types.Config{Importer: m, Error: func(error) {}}
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	m.checked[path], _ = checker.Check(path, files, parsed, info)
	for _, file := range parsed {
		m.Calls = append(m.Calls, callsIn(file, info)...)
	}
	return m.checked[path], nil
}

func main() {
	m := &module{folder: os.Args[1], outside: importer.ForCompiler(files, "source", nil), checked: map[string]*types.Package{}}
	manifest, err := os.ReadFile(filepath.Join(m.folder, "go.mod"))
	if err != nil {
		log.Fatal(err)
	}
	m.path = string(regexp.MustCompile(`(?m)^module (\S+)`).FindSubmatch(manifest)[1])
	err = filepath.WalkDir(m.folder, func(folder string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			// A folder that is no package has no calls.
			m.Import(m.path + strings.TrimPrefix(folder, m.folder))
		}
		return err
	})
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(m)
	}
	if err != nil {
		log.Fatal(err)
	}
}
