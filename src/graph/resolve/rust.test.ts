import { test } from "vitest";
import { checkEdges } from "../../testing/edges.ts";

const CRATE = `
    --- Cargo.toml
    [package]
    name = "my-app"
    edition = "2021"`;

test("follows the module tree, use trees, globs and re-exports, and not namesakes", () =>
  checkEdges(
    `${CRATE}
    --- src/lib.rs
    mod net; mod parse; mod text;
    #[path = "odd/place.rs"] mod placed;
    pub use crate::parse::parse;
    pub mod prelude { pub use crate::net::wire::*; }
    use {net::*, text::*};
    pub fn top() { trim(); placed::here(); }
    --- src/net/mod.rs
    pub mod wire;
    fn trim() {}
    --- src/net/wire.rs
    pub fn send() { super::trim(); super::super::top(); }
    --- src/parse.rs
    use crate::net::{self as network, wire::{send as post}};
    pub fn parse() { post(); network::wire::send(); }
    --- src/text.rs
    pub fn trim() { let top = || 1; top(); }
    #[cfg(test)]
    mod tests {
        use super::*;
        #[test] fn trims() { assert_eq!(trim(), ()); }
    }
    --- src/odd/place.rs
    pub fn here() { crate::parse(); }
    --- tests/whole.rs
    mod common;
    use my_app::prelude::*;
    #[test] fn sends() { send(); common::setup(); my_app::parse::parse(); }
    --- tests/common/mod.rs
    pub fn setup() { use my_app::parse as read; read(); }
  `,
    [
      "top calls src/text.rs#trim",
      "top calls src/odd/place.rs#here",
      "send calls src/net/mod.rs#trim",
      "send calls src/lib.rs#top",
      "parse calls src/net/wire.rs#send",
      "tests.trims calls trim",
      "here calls src/parse.rs#parse",
      "sends calls src/parse.rs#parse",
      "sends calls src/net/wire.rs#send",
      "sends calls tests/common/mod.rs#setup",
      "setup calls src/parse.rs#parse",
    ],
  ));

test("tells the crates of a workspace apart, and a program from its library", () =>
  checkEdges(
    `
    --- Cargo.toml
    [workspace.dependencies]
    engine = { path = "engine", package = "real-engine" }
    --- engine/Cargo.toml
    package = { name = "real-engine", edition = "2021" }
    --- engine/src/lib.rs
    pub fn start() {}
    --- log/Cargo.toml
    package = { name = "log", edition = "2021" }
    --- log/src/lib.rs
    pub fn flush() {}
    --- app/Cargo.toml
    package = { name = "app", edition = "2021" }
    dependencies = { engine.workspace = true, log = "0.4" }
    --- app/src/lib.rs
    pub fn start() { engine::start(); log::flush(); }
    --- app/src/main.rs
    mod cli;
    fn start() { app::start(); }
    fn main() {}
    --- app/src/cli.rs
    fn run() { crate::start(); }
  `,
    ["start calls engine/src/lib.rs#start", "start calls app/src/lib.rs#start", "run calls app/src/main.rs#start"],
  ));

test("dispatches through traits, and finds impl blocks in other files", () =>
  checkEdges(
    `${CRATE}
    --- src/lib.rs
    mod more;
    pub trait Shape { fn area(&self) -> u8; fn twice(&self) -> u8 { self.area() * 2 } }
    pub trait Loud { fn shout(&self) {} }
    impl<T: Shape> Loud for T {}
    pub trait Blank { fn blank(&self) -> bool; }
    impl Blank for str { fn blank(&self) -> bool { true } }
    pub struct Square;
    impl Square { pub fn area(&self) -> u8 { 0 } }
    pub struct Framed<S> { inner: S }
    impl<X> Framed<X> where X: Shape { fn size(&self) -> u8 { self.inner.area() } }
    fn boxed(all: &[Box<dyn Shape + Send>]) { for one in all { one.twice(); } }
    fn opaque(one: impl Shape + Clone) { one.clone().area(); }
    fn own(square: &Square) { square.area(); square.shout(); }
    fn chosen(square: &Square) { <Square as Shape>::area(square); }
    fn text(name: String) { name.blank(); }
    pub trait Any { fn any(&self); }
    impl<T: std::fmt::Debug> Any for T { fn any(&self) {} }
    impl<T: Blank> Blank for Box<T> { fn blank(&self) -> bool { true } }
    fn outside(value: other::Value) { value.blank(); }
    fn every(count: u8) { count.any(); }
    fn framed(inner: Square) { Framed { inner }.inner.area(); }
    --- src/more.rs
    use crate::{Shape, Square as Box2};
    impl Shape for Box2 { fn area(&self) -> u8 { self.twice() } }
  `,
    [
      "Shape.twice calls Shape.area",
      "Framed.size calls Shape.area",
      "boxed calls Shape.twice",
      "opaque calls Shape.area",
      "own calls Square.area",
      "own calls Loud.shout",
      "chosen calls src/more.rs#Box2.area",
      "impl Blank for Box implements Blank",
      "Box.blank implements Blank.blank",
      "every calls T.any?",
      "framed calls Framed",
      "framed calls Square.area",
      "impl Any for T implements Any",
      "T.any implements Any.any",
      "text calls str.blank",
      "Box2.area calls src/lib.rs#Shape.twice",
      "Box2.area implements src/lib.rs#Shape.area",
      "impl Shape for Box2 implements src/lib.rs#Shape",
      "impl Loud for T implements Loud",
      "impl Blank for str implements Blank",
      "str.blank implements Blank.blank",
    ],
  ));

const USERS = {
  tried: "fn tried() -> Result<()> { load()?.len(); Ok(()) }",
  locked: "fn locked(all: Arc<Mutex<HashMap<u8, Job>>>) { all.lock().unwrap().get(&1).map(|job| job.len()); }",
  chained: "fn chained(all: Vec<Job>) { all.iter().enumerate().filter(|(_, job)| job.len() > 0); }",
  matched: "fn matched(state: State) { match state { State::Busy(_, job) => job.len(), _ => 0 }; }",
  named: "fn named(state: &State) { if let State::Done { job: last } = state { last.len(); } }",
  optional: "fn optional(job: Option<Rc<RefCell<Job>>>) { let Some(job) = job else { return }; job.borrow().len(); }",
  derefed: "fn derefed(held: Held) { held.len(); }",
  generic: "fn generic(job: Job) { Slot::new(job).get().len(); }",
  callback: "fn callback() { each(|job| { job.len(); }); }",
  defaulted: "async fn defaulted() { Job::default().len(); }",
  formatted: 'fn formatted(job: Job) { println!("{n}", n = vec![job][0].len()); }',
  guarded: "fn guarded(job: Option<Job>) { assert!(matches!(job, Some(it) if it.len() > 1)); }",
  pushed: "fn pushed(job: Job) { let mut all = Vec::new(); all.push(job); all[0].len(); }",
  late: "fn late(job: Job) { let kept; kept = job; kept.len(); }",
  loose: "fn loose(job: Job) { table! { 1 => Job::len(&job) }; }",
};

test("types flow through containers, patterns, closures and macros", () =>
  checkEdges(
    `${CRATE}
    --- src/lib.rs
    use std::{cell::RefCell, collections::HashMap, rc::Rc, sync::{Arc, Mutex}};
    type Result<T> = std::result::Result<T, String>;
    #[derive(Default)] struct Job { len: usize }
    impl Job { fn len(&self) -> usize { self.len } }
    enum State { Busy(u8, Job), Done { job: Job } }
    struct Held(Job);
    impl std::ops::Deref for Held { type Target = Job; fn deref(&self) -> &Job { &self.0 } }
    struct Slot<A>(A);
    impl<B> Slot<B> { fn new(item: B) -> Self { Self(item) } fn get(&self) -> &B { &self.0 } }
    fn load() -> Result<Job> { todo!() }
    fn each<F: Fn(&Job)>(visit: F) {}
    fn decoys(job: Job, all: Vec<Job>) { job.len; all.len(); let job = "text"; job.len(); }
    ${Object.values(USERS).join("\n    ")}
  `,
    [
      ...Object.keys(USERS).map((name) => `${name} calls Job.len`),
      "tried calls load",
      "generic calls Slot.new",
      "generic calls Slot.get",
      "callback calls each",
    ],
  ));

test("a macro is called, and calls what its rules name", () =>
  checkEdges(
    `${CRATE}
    --- src/lib.rs
    #[macro_use] mod macros;
    pub fn emit() {}
    fn own() { note!(1); }
    fn foreign() { log::note!(1); }
    --- src/macros.rs
    macro_rules! note { ($value:expr) => { $crate::emit($value) }; }
  `,
    ["own calls src/macros.rs#note", "note calls src/lib.rs#emit"],
  ));

test("twins under conditions are only likely, and cycles of modules end", () =>
  checkEdges(
    `${CRATE}
    --- src/lib.rs
    mod a { pub use super::b::*; }
    mod b { pub use super::a::*; }
    #[cfg(unix)] fn open() {}
    #[cfg(windows)] fn open() {}
    fn run() { open(); a::nowhere(); }
  `,
    ["run calls open?", "run calls open~2?"],
  ));

test("deep macros, blocks and modules hide no call", () =>
  checkEdges(
    `
    --- a.rs
    fn leaf() {}
    fn macros() { ${"vec![".repeat(400)}leaf()${"]".repeat(400)}; }
    fn blocks() { ${"{".repeat(400)}leaf()${"}".repeat(400)} }
    fn chain() { leaf()${".a()".repeat(5000)}; }
    ${"mod m {".repeat(400)}${"}".repeat(400)}
  `,
    ["macros calls leaf", "blocks calls leaf", "chain calls leaf"],
  ));
