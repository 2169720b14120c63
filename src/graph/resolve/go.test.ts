import { test } from "vitest";
import { checkEdges } from "../../testing/edges.ts";

test("types flow through results, ranges, channels, assertions and type switches", () =>
  checkEdges(
    `
    --- a.go
    package a
    type A struct{}
    func (A) Do() {}
    type B struct{}
    func (*B) Do() {}
    type List []*A
    func pair() (int, *B) { return 0, nil }
    func results() { _, b := pair(); b.Do() }
    func ranged(l List) { for _, a := range l { a.Do() } }
    func keyed(m map[A]B) { for a := range m { a.Do() } }
    func found(m map[string][]B) { if bs, ok := m[""]; ok { bs[0].Do() } }
    func received(c chan A) { select { case a := <-c: a.Do() } }
    func asserted(x any) { x.(*B).Do() }
    func switched(x any) { switch v := x.(type) { case A: v.Do(); case B, *B: v.Do() } }
    func made() { append(make([]A, 0), A{})[0].Do() }
  `,
    [
      "results calls pair",
      "results calls B.Do",
      "ranged calls A.Do",
      "keyed calls A.Do",
      "found calls B.Do",
      "received calls A.Do",
      "asserted calls B.Do",
      "switched calls A.Do",
      "made calls A",
      "made calls A.Do",
    ],
  ));

test("type arguments are inferred, and a method may rename its type's parameters", () =>
  checkEdges(
    `
    --- a.go
    package a
    type Doer interface{ Do() }
    type A struct{}
    func (A) Do() {}
    type Box[T Doer] struct{ item T }
    func (b *Box[E]) Get() E { b.item.Do(); return b.item }
    func Map[T, U any](xs []T, f func(T) U) []U { return nil }
    func Zero[T any](n int) (t T) { return }
    func boxed(b Box[A]) { b.Get().Do() }
    func mapped() { Map([]int{}, func(int) (a A) { return })[0].Do() }
    func given() { Zero[A](1).Do() }
  `,
    [
      "Box.Get calls Doer.Do",
      "boxed calls Box.Get",
      "boxed calls A.Do",
      "mapped calls Map",
      "mapped calls A.Do",
      "given calls Zero",
      "given calls A.Do",
    ],
  ));

test("a type satisfies the interfaces whose methods it has, with the same types, also by embedding", () =>
  checkEdges(
    `
    --- go.mod
    module m
    --- api/api.go
    package api
    type ID int
    type Opener interface{ Open(id ID) error }
    type Closer interface{ Close() }
    type Both interface{ Opener; Closer }
    type Door interface{ Close(); Lock() }
    type sealed interface{ seal() }
    --- a.go
    package a
    import "m/api"
    type ID int
    type File struct{}
    func (File) Open(api.ID) (err error) { return }
    func (File) Close() {}
    func (File) seal() {}
    type Safe struct{ File }
    func (Safe) Lock() {}
    type Near struct{}
    func (Near) Open(ID) error { return nil }
    func (Near) Close() error { return nil }
  `,
    [
      ...["Opener", "Closer", "Both"].flatMap((name) => [
        `File implements api/api.go#${name}`,
        `Safe implements api/api.go#${name}`,
      ]),
      "Safe implements api/api.go#Door",
      "File.Open implements api/api.go#Opener.Open",
      "File.Close implements api/api.go#Closer.Close",
      "File.Close implements api/api.go#Door.Close",
      "Safe.Lock implements api/api.go#Door.Lock",
    ],
  ));

test("twins for several platforms are each likely, unless the caller is for one of them", () =>
  checkEdges(
    `
    --- open_linux.go
    package a
    func open() {}
    --- open_other.go
    //go:build !linux && !custom

    package a
    func open() {}
    --- open_custom.go
    //go:build custom && !linux

    package a
    func open() {}
    --- any.go
    package a
    func anywhere() { open() }
    --- only_linux.go
    package a
    func onLinux() { open() }
  `,
    [
      "anywhere calls open_linux.go#open?",
      "anywhere calls open_other.go#open?",
      "anywhere references open_custom.go#open?",
      "onLinux calls open_linux.go#open",
    ],
  ));

test("imports find the standard library, vendored and replaced modules, and a package not named as its folder", () =>
  checkEdges(
    `
    --- go.mod
    module std
    replace x.org/kit v1.0.0 => ./third/kit
    --- strings/s.go
    package strings
    func Cut() {}
    --- vendor/x.org/net/v2/n.go
    package net
    func Dial() {}
    --- third/kit/k.go
    package tools
    func Fix() {}
    --- app/a.go
    package app
    import ("strings"; "x.org/net/v2"; "x.org/kit"; "y.org/other")
    func run() { strings.Cut(); net.Dial(); tools.Fix(); other.Cut() }
  `,
    [
      "run calls strings/s.go#Cut",
      "run calls vendor/x.org/net/v2/n.go#Dial",
      "run calls third/kit/k.go#Fix",
      "app/a.go imports strings/s.go",
      "app/a.go imports vendor/x.org/net/v2/n.go",
      "app/a.go imports third/kit/k.go",
    ],
  ));

test("a field counts toward the type that declares it, and a method uses its receiver", () =>
  checkEdges(
    `
    --- a.go
    package a
    const size = 1
    type Base struct{ size int }
    type Top struct{ Base }
    func (t Top) Size() int { return t.size }
    func literal() any { return Base{size: 2} }
    func keys() any { return map[int]func(Top) int{size: Top.Size} }
  `,
    [
      "Top extends Base",
      "Top.Size uses_type Top",
      "Top.Size references Base",
      "literal references Base",
      "keys uses_type Top",
      "keys references size",
      "keys references Top",
      "keys references Top.Size",
    ],
  ));

test("types pass through the slices and maps packages, and a named map's keys are constants", () =>
  checkEdges(
    `
    --- a.go
    package a
    import ("maps"; "slices")
    type A int
    func (A) Do() {}
    const first = 1
    type Table map[int]A
    func cloned(all []A) { slices.Clone(all)[0].Do() }
    func values(t Table) { for _, a := range slices.Sorted(maps.Values(t)) { a.Do() } }
    var table = Table{first: 2}
  `,
    ["cloned calls A.Do", "values calls A.Do", "table calls Table", "table references first"],
  ));
