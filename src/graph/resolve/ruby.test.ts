import { test } from "vitest";
import { checkEdges } from "../../testing/edges.ts";

test("finds constants lexically, then through ancestors, and in classes that are opened again", () =>
  checkEdges(
    `
    --- lib/shop.rb
    module Shop
      class Cart
        class Line
          def price; end
        end
        def initialize; end
        def total; end
      end
      class Basket < Cart
        def line = Line.new.price
      end
      def self.inside = Cart.new.total
    end
    class Cart
      def total; end
    end
    class Shop::Till
      def compact = Cart.new.total
    end
    --- lib/shop/more.rb
    module Shop
      class Cart
        def twice = total * 2
      end
    end
    --- app.rb
    require_relative "lib/shop"
    def run = Shop::Basket.new.twice
  `,
    [
      "Shop.Basket.line calls Shop.Cart.Line",
      "Shop.Basket.line calls Shop.Cart.Line.price",
      "Shop.inside calls Shop.Cart",
      "Shop.inside calls Shop.Cart.initialize",
      "Shop.inside calls Shop.Cart.total",
      "Shop.Till.compact calls Cart",
      "Shop.Till.compact calls Cart.total",
      "Shop.Cart.twice calls lib/shop.rb#Shop.Cart.total",
      "run calls lib/shop.rb#Shop.Basket",
      "run calls lib/shop/more.rb#Shop.Cart.twice",
      "app.rb imports lib/shop.rb",
    ],
  ));

test("follows include, extend, prepend, super and module functions", () =>
  checkEdges(
    `
    --- a.rb
    module Greets
      def hello; end
    end
    module Finds
      def find; end
    end
    module Logs
      def save = super
    end
    module Tools
      module_function
      def pad; end
    end
    class Base
      def hello; end
      def store; end
      def self.make; end
    end
    class User < Base
      include Greets
      extend Finds
      prepend Logs
      def self.make = super
      class << self
        def first = find
      end
      def find; end
      def save; end
      def store = super
      def greet = hello
      def keep = save
      def padded = Tools.pad
      def local(hello) = hello
      def remake = self.class.make
    end
  `,
    [
      "User.make calls Base.make",
      "User.first calls Finds.find",
      "User.store calls Base.store",
      "User.greet calls Greets.hello",
      "User.keep calls User.save?",
      "User.keep calls Logs.save?",
      "User.padded calls Tools.pad",
      "User.remake calls User.make",
    ],
  ));

test("a mixin or a base calls what its heirs supply, and no namesake's", () =>
  checkEdges(
    `
    --- a.rb
    module Named
      def label = title
    end
    class Report
      def print_all = rows
    end
    --- b.rb
    class Book
      include Named
      def title; end
    end
    class Sales < Report
      def rows; end
    end
    class Costs < Report
      def rows; end
      def peek = title
    end
    module Other
      module Named; end
      class Film
        include Named
        def title; end
      end
    end
  `,
    [
      "Named.label calls b.rb#Book.title",
      "Report.print_all calls b.rb#Sales.rows?",
      "Report.print_all calls b.rb#Costs.rows?",
    ],
  ));

const USERS = {
  variable: "@job.run",
  reader: "job.run",
  memoized: "lazy&.run",
  filled: "@all.each { |one| one.run }",
  symbolic: "@all.map(&:run)",
  sent: "@job.send(:run)",
  aliased: "@job.go",
  delegated: "run",
  yielded: "visit { |one| one.run }",
  quoted: '"#{@job.run}"',
  narrowed: "value.run if value.is_a?(Job)",
  matched: "case value when Job then value.run end",
};

test("types flow through variables, readers, blocks and tests, and never by a name alone", () =>
  checkEdges(
    `
    --- a.rb
    class Job
      def run; end
      alias go run
    end
    class Other
      def run; end
    end
    class Desk
      attr_reader :job
      def_delegators :@job, :run
      def visit = yield(@job)
      def initialize
        @job = Job.new
        @all = []
        @all << @job
      end
      def lazy = @lazy ||= job
      def unknown(value) = value.run
      ${Object.entries(USERS)
        .map(([name, code]) => `def ${name}(value); ${code}; end`)
        .join("\n      ")}
    end
  `,
    [
      ...Object.keys(USERS).map((name) => `Desk.${name} calls Job.run`),
      "Desk.initialize calls Job",
      "Desk.yielded calls Desk.visit",
      "Desk.memoized calls Desk.lazy",
    ],
  ));

test("a spec knows its subject and what it lets, and a script the file that it requires", () =>
  checkEdges(
    `
    --- job.rb
    class Job
      def run; end
    end
    def helper; end
    --- other.rb
    def helper; end
    --- spec/job_spec.rb
    require_relative "../job"
    RSpec.describe Job do
      let(:job) { described_class.new }
      context "fresh" do
        it("runs") { job.run }
      end
      it("helps") { helper; subject.run }
    end
  `,
    [
      "Job calls job.rb#Job",
      "Job.fresh.runs calls job.rb#Job.run",
      "Job.helps calls job.rb#helper",
      "Job.helps calls job.rb#Job.run",
    ],
  ));

test("cycles of ancestors end", () =>
  checkEdges(
    `
    --- a.rb
    class A < B; def one = two; def three = MISSING; end
    class B < A; extend A; def two = self.class.none; end
  `,
    ["A.one calls B.two"],
  ));

test("a class that one file opens twice keeps its members' names, and deep blocks hide no call", () =>
  checkEdges(
    `
    --- a.rb
    class A; def one; end; end
    class A; def two; ${"if true then ".repeat(3000)}one${" end".repeat(3000)}; end; end
  `,
    ["A.two calls A.one"],
  ));
