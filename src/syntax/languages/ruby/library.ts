import type { Library } from "../../facts/library.ts";

/** A block is passed first, whatever the other arguments are. */
export const library: Library = {
  "0array<T>": {
    "@element": "T",
    "[] at first last pop shift sample min max fetch delete delete_at": "()=>T",
    "find detect min_by max_by": "((T)=>_)=>T",
    "each reverse_each each_with_index select filter reject sort_by uniq take_while drop_while select! reject! delete_if":
      "((T)=>_)=>this",
    "sort sort!": "((T,T)=>_)=>this",
    "compact flatten reverse to_a to_set take drop shuffle lazy + - << push concat": "()=>this",
    "map collect filter_map map!": "((T)=>R)=>0array<R>",
    flat_map: "((T)=>R)=>R",
    "any? all? none? one? count sum index find_index each_with_object to_h partition": "((T)=>_)=>?",
    group_by: "((T)=>K)=>0hash<K,0array<T>>",
    "reduce inject": "((?,T)=>_)=>?",
  },
  "0hash<K,V>": {
    "@element": "[K,V]",
    "[] fetch delete": "()=>V",
    values: "()=>0array<V>",
    keys: "()=>0array<K>",
    "each each_pair select reject filter": "((K,V)=>_)=>this",
    "each_value transform_values": "((V)=>_)=>?",
    map: "((K,V)=>R)=>0array<R>",
    merge: "()=>this",
  },
};

const CORE = `ARGV ArgumentError Array BasicObject Class Comparable Complex Data Dir ENV EOFError Encoding Enumerable
  Enumerator Errno Exception FalseClass Fiber File Float FrozenError GC Hash IO IOError IndexError Integer Kernel KeyError
  LoadError Marshal Math Method Module Mutex NameError NilClass NoMethodError NotImplementedError Numeric Object
  ObjectSpace Proc Process Queue RUBY_VERSION Random Range Rational Regexp RuntimeError STDERR STDIN STDOUT Set Signal
  StandardError StopIteration String Struct Symbol Thread Time TrueClass TypeError __dir__ __method__ abort at_exit
  binding block_given? caller catch eval exit fail format gets lambda load loop open p pp print printf proc puts raise
  rand sleep spawn sprintf system throw warn`;

export const BUILTINS: ReadonlySet<string> = new Set(CORE.split(/\s+/));

/** What every object, class or module has. */
export const UNIVERSAL =
  /^(?:==|===|!=|=~|class|clone|dup|eql\?|equal\?|freeze|frozen\?|hash|inspect|is_a\?|kind_of\?|itself|nil\?|object_id|respond_to\?|tap|then|to_s|to_enum|enum_for|name|new|allocate|superclass|ancestors|extend|include|method|methods|(?:public_|__)?send(?:__)?|(?:instance|class|module|const|singleton|define|private|public|remove|undef)_\w+\??)$/;
