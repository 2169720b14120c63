import { expect, test } from "vitest";
import { addressOf } from "../../model/code.ts";
import { checkEdges } from "../../testing/edges.ts";
import { viewOf } from "../../testing/project.ts";
import { blastRadius } from "../blast-radius.ts";

test("namespaces nest, reopen, and are opened by using, an alias or an argument", () =>
  checkEdges(
    `
    --- geo.hpp
    namespace geo { struct Point {}; inline int area() { return 1; } inline void show(Point p) {} }
    namespace map { inline int area() { return 2; } }
    inline int area() { return 3; }
    --- a.cpp
    #include "geo.hpp"
    namespace geo::flat { int inner() { return area(); } int outer() { return ::area(); } }
    namespace g = geo;
    int aliased() { return g::area(); }
    int named() { using map::area; return area(); }
    int opened() { using namespace geo::flat; return inner(); }
    void byArgument(geo::Point p) { show(p); }
    `,
    [
      "geo.flat.inner calls geo.hpp#geo.area",
      "geo.flat.outer calls geo.hpp#area",
      "aliased calls geo.hpp#geo.area",
      "named calls geo.hpp#map.area",
      "opened calls geo.flat.inner",
      "byArgument calls geo.hpp#geo.show",
    ],
  ));

test("a method defined outside its class has its members, and is reached with its prototype", () =>
  checkEdges(
    `
    --- db.h
    namespace kv {
    class Log;
    class Db { public: Db(int size); void Put(); static Db* Open(); private: void Sync(); Log* log_; };
    }
    --- log.h
    namespace kv { class Log { public: void Sync() {} }; }
    --- db.cc
    #include "db.h"
    #include "log.h"
    void Sync() {}
    using namespace kv;
    Db::Db(int size) : log_(nullptr) {}
    void Db::Put() { Sync(); }
    void kv::Db::Sync() { log_->Sync(); }
    --- main.cc
    #include "db.h"
    void use() { kv::Db::Open()->Put(); }
    void make() { kv::Db db(1); }
    `,
    [
      "Db.Put calls db.h#kv.Db.Sync",
      "Db.Put calls kv.Db.Sync",
      "kv.Db.Sync calls log.h#kv.Log.Sync",
      "use calls db.h#kv.Db.Open",
      "use calls db.h#kv.Db.Put",
      "use calls db.cc#Db.Put",
      "make calls db.h#kv.Db",
      "make calls db.h#kv.Db.Db",
      "make calls db.cc#Db.Db",
    ],
  ));

test("types pass through auto, smart pointers, containers, templates and casts", () =>
  checkEdges(
    `
    --- a.cpp
    struct Job { void run() {} void reset() {} };
    struct Decoy { void run() {} };
    template <typename T> struct Ref { T* operator->() { return 0; } };
    using Jobs = std::vector<std::unique_ptr<Job>>;
    void smart(std::shared_ptr<Job> job) { job.reset(); job->run(); }
    void loop(const Jobs& jobs) { for (auto& job : jobs) job->run(); }
    void keyed(std::map<int, Job>& jobs) { jobs.find(1)->second.run(); }
    void bound(std::map<Decoy, Job*>& jobs) { for (auto [key, job] : jobs) (*job).run(); }
    void made() { auto job = std::make_unique<Job>(); job.get()->run(); }
    void own(Ref<Job> job) { job->run(); }
    void cast(void* job) { static_cast<Job*>(job)->run(); }
    void later(Job* jobs) { auto f = [first = jobs[0]] { return first; }; f().run(); }
    template <typename Job> void open(Job job) { job.run(); }
    `,
    [
      "made calls Job",
      ...["smart", "loop", "keyed", "bound", "made", "own", "cast", "later"].map((name) => `${name} calls Job.run`),
    ],
  ));

test("overloads are told apart by their arguments, defaults included", () =>
  checkEdges(
    `
    --- p.h
    namespace p {
    void put(int n);
    void put(const std::string& s);
    void put(int a, int b, int c = 0);
    }
    --- p.cpp
    #include "p.h"
    void p::put(int a, int b, int c) {}
    void p::put(const std::string &text) {}
    void p::put(const int n) { put(n, n); }
    void text() { p::put("a"); }
    void number() { p::put(1); }
    `,
    [
      "p.put~3 calls p.h#p.put~3",
      "p.put~3 calls p.put",
      "text calls p.h#p.put~2",
      "text calls p.put~2",
      "number calls p.h#p.put",
      "number calls p.put~3",
    ],
  ));

const SHAPES = `
  --- shape.h
  struct Shape { virtual int area() const = 0; int id() { return 0; } virtual void scale(int by) {} };
  struct Box : Shape { int area() const; int id() { return 1; } void scale(double by) {} };
  struct Cube : Box { int area() const { return 6 * Box::area(); } };
  --- box.cpp
  #include "shape.h"
  int Box::area() const { return 1; }
  int total(Shape& shape) { return shape.area() + shape.id(); }
`;

test("only a virtual method with the same parameters is overridden", () =>
  checkEdges(SHAPES, [
    "Box extends Shape",
    "Cube extends Box",
    "Box.area extends Shape.area",
    "Cube.area extends Box.area",
  ]));

test("a caller through the base is in the radius of an override defined elsewhere", async () => {
  const radius = await blastRadius(await viewOf(SHAPES), [{ path: "box.cpp", name: "Box.area" }], 1);
  expect(radius.map(addressOf)).toEqual(["box.cpp#total", "shape.h#Box.area", "shape.h#Cube.area"]);
});

test("classes of one name in two files' unnamed namespaces stay apart, and a test has its fixture's members", () =>
  checkEdges(
    `
    --- a_test.cc
    namespace { struct Env : testing::Test { void Fill(); }; void Env::Fill() {} }
    TEST_F(Env, Fills) { ASSERT_OK(Fill()); }
    --- b_test.cc
    namespace { struct Env { void Fill(); }; void Env::Fill() {} }
    `,
    ["Env.Fills calls Env.Fill", "Env.Fills calls Env.Fill~2"],
  ));

test("C++ calls C through a shared header, and a constructor calls its base's", () =>
  checkEdges(
    `
    --- sum.h
    #ifdef __cplusplus
    extern "C" {
    #endif
    int sum(int a);
    #ifdef __cplusplus
    }
    #endif
    --- sum.c
    #include "sum.h"
    int sum(int a) { return a; }
    --- a.cpp
    #include "sum.h"
    struct Base { Base(int n) {} };
    struct Leaf : Base { Leaf(int n) : Base(sum(n)), n(n) {} int n; };
    `,
    ["Leaf.Leaf calls Base", "Leaf.Leaf calls Base.Base", "Leaf.Leaf calls sum.h#sum", "Leaf.Leaf calls sum.c#sum"],
  ));

test("a namespace that a header opens holds for the definitions that include it", () =>
  checkEdges(
    `
    --- w.h
    namespace ui { struct W { void draw(); }; }
    using namespace ui;
    --- w.cpp
    #include "w.h"
    void W::draw() {}
    --- other.cpp
    struct W { void draw(); };
    void W::draw() {}
    --- use.cpp
    #include "w.h"
    void use(W w) { w.draw(); }
    `,
    [
      "use calls w.h#ui.W.draw",
      "use calls w.cpp#W.draw",
      "W.draw implements w.h#ui.W.draw",
      "W.draw implements W.draw~2",
    ],
  ));
