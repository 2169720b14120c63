// The types of the language and of `std` through which the tree's own types pass, or that tell overloads apart.
import { builtin } from "../../facts/expressions.ts";
import type { Expr } from "../../facts/form.ts";
import type { Library } from "../../facts/library.ts";

/** What `->` and a leading `*` give. A raw pointer is written as what it points to, and so lacks this. */
export const POINTEE = "@pointee";
export const CONSTRUCTOR = "@constructor";

/** Any other type from outside the tree. */
export const OUTSIDE: Expr = builtin("outside");

export const library: Library = {
  outside: {},
  int: { "@widens": "[double,char,bool]" },
  double: { "@widens": "[int,char,bool]" },
  char: { "@widens": "[int,double,bool]" },
  bool: { "@widens": "[int,double,char]" },
  chars: { "@widens": "[bool,string]", "@index @pointee": "char" },
  string: { "@widens": "[]", "@index @element": "char", "c_str data": "()=>chars", "size length": "()=>int" },
  "pair<A,B>": { first: "A", second: "B" },
  "pointer<T>": { "@pointee": "T", "get release value value_or load": "()=>T", lock: "()=>pointer<T>" },
  "list<T>": {
    "@element @index": "T",
    "at front back top data": "()=>T",
    "begin end cbegin cend rbegin rend find erase lower_bound upper_bound": "()=>pointer<T>",
    "iterator const_iterator reverse_iterator const_reverse_iterator": "pointer<T>",
    size: "()=>int",
  },
  "map<K,V>": {
    "@element": "pair<K,V>",
    "@index": "V",
    at: "()=>V",
    "begin end cbegin cend rbegin rend find erase lower_bound upper_bound": "()=>pointer<pair<K,V>>",
    "iterator const_iterator reverse_iterator const_reverse_iterator": "pointer<pair<K,V>>",
  },
};

const standard = (model: string, names: string): [string, string][] => names.split(" ").map((name) => [name, model]);

/** From a name in `std` to the library type that models it. */
export const STANDARD_TYPES = new Map([
  ...standard("pointer", "unique_ptr shared_ptr weak_ptr optional atomic reference_wrapper"),
  ...standard(
    "list",
    "vector array deque list forward_list set multiset unordered_set span queue stack priority_queue",
  ),
  ...standard("map", "map multimap unordered_map unordered_multimap"),
  ...standard("string", "string string_view"),
  ...standard("pair", "pair"),
  ...standard("int", "size_t"),
]);

/** Names that are the C library's unless the file includes a declaration of its own. */
export const BUILTINS = new Set(
  `abort abs assert atoi calloc close errno exit fclose fflush FILE fopen fprintf fputs fread free fwrite getenv malloc
  memcmp memcpy memmove memset offsetof open printf puts qsort read realloc remove rename snprintf sprintf stderr stdin
  stdout strchr strcmp strcpy strdup strlen strncmp strncpy strstr time va_arg va_end va_list va_start write`.split(
    /\s+/,
  ),
);
