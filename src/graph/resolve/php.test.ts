import { test } from "vitest";
import { checkEdges } from "../../testing/edges.ts";

test("a function falls back to the global namespace, and a class does not", () =>
  checkEdges(
    String.raw`
    --- global.php
    <?php
    function slug() {} function pad() {} class Box { static function make() {} }
    --- lib.php
    <?php
    namespace Lib\Text;
    function slug() {} class Words { static function trim() {} }
    --- app.php
    <?php
    namespace App;
    use Lib\Text;
    use Lib\Text\{Words as W, function slug};
    function imported() { slug(); W::trim(); }
    function fallback() { pad(); Box::make(); }
    function qualified() { \slug(); Text\Words::trim(); }
    --- page.php
    <h1>slug() <?= pad() ?></h1>
    `,
    [
      "imported calls lib.php#slug",
      "imported calls lib.php#Words.trim",
      "fallback calls global.php#pad",
      "qualified calls global.php#slug",
      "qualified calls lib.php#Words.trim",
      "page.php calls global.php#pad",
    ],
  ));

test("a trait comes before the parent, and its rules choose among traits", () =>
  checkEdges(
    `
    --- a.php
    <?php
    trait Loud { function say() {} function wave() {} }
    trait Soft { function say() {} }
    class Base { function __construct() {} function wave() {} static function make(): static { return new static(); } }
    class Host extends Base {
      use Loud, Soft { Soft::say insteadof Loud; Loud::say as shout; }
      function chosen() { $this->say(); }
      function aliased() { $this->shout(); }
      function near() { $this->wave(); }
      function above() { parent::wave(); }
    }
    function late() { Host::make()->near(); }
    `,
    [
      "Base.make calls Base",
      "Base.make calls Base.__construct",
      "Host.chosen calls Soft.say",
      "Host.aliased calls Loud.say",
      "Host.near calls Loud.wave",
      "Host.above calls Base.wave",
      "late calls Base.make",
      "late calls Host.near",
    ],
  ));

test("types come from promoted and assigned properties, doc comments and instanceof", () =>
  checkEdges(
    `
    --- a.php
    <?php
    class Item { function a() {} function b() {} function c() {} function d() {} function e() {} function f() {} }
    class Decoy { function a() {} function e() {} }
    class Shelf {
      private $assigned;
      /** @var array<string, Item> */
      private array $all = [];
      function __construct(private ?Item $promoted, Item $other) { $this->assigned = $other; }
      function promoted() { $this->promoted?->a(); }
      function assigned() { $this->assigned->b(); }
      function looped() { foreach ($this->all as $key => $item) $item->c(); }
      /** @param Item[] $items */
      function mapped(array $items) { return array_map(fn ($item) => $item->d(), $items); }
      function tested($any) { if (!$any instanceof Item) { return; } $any->e(); }
      function told($any) { /** @var Item $item */ $item = $any->load(); $item->f(); }
      function unknown($any) { $any->a(); }
      function either($flag, Item $x, Decoy $y) { if ($flag) { $one = $x; } else { $one = $y; } $one->a(); }
    }
    `,
    [
      "Shelf.promoted calls Item.a",
      "Shelf.assigned calls Item.b",
      "Shelf.looped calls Item.c",
      "Shelf.mapped calls Item.d",
      "Shelf.tested calls Item.e",
      "Shelf.told calls Item.f",
      "Shelf.either calls Item.a?",
      "Shelf.either calls Decoy.a?",
    ],
  ));

test("callables are uses, and a trait's method implements its user's interface", () =>
  checkEdges(
    `
    --- a.php
    <?php
    interface Runs { function run(); }
    trait Running { function run() {} }
    class Job implements Runs { use Running; static function make() {} }
    function listed(Job $job) { return [$job, 'run']; }
    function firstClass() { return Job::make(...); }
    `,
    [
      "Job implements Runs",
      "Running.run implements Runs.run",
      "listed references Running.run",
      "firstClass references Job",
      "firstClass references Job.make",
    ],
  ));
