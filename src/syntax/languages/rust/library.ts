import type { Library } from "../../facts/library.ts";

const SEQUENCE = {
  "@element @index": "T",
  "iter iter_mut into_iter drain par_iter par_iter_mut into_par_iter": "()=>Iterator<T>",
  "get get_mut first first_mut last last_mut pop pop_front pop_back front front_mut back back_mut peek take":
    "()=>Option<T>",
  "remove swap_remove": "()=>T",
  "to_vec as_slice as_mut_slice split_off into_boxed_slice into_vec": "()=>Vec<T>",
  "chunks chunks_exact windows": "()=>Iterator<Vec<T>>",
  "split_at split_at_mut": "()=>[Vec<T>,Vec<T>]",
  "split_first split_last": "()=>Option<[T,Vec<T>]>",
  "retain retain_mut sort_by sort_by_key sort_unstable_by sort_unstable_by_key dedup_by dedup_by_key binary_search_by":
    "((T,T)=>_)=>_",
};

const UNWRAPPING = {
  "@element": "T",
  "unwrap expect unwrap_or unwrap_or_default": "()=>T",
  "iter iter_mut into_iter": "()=>Iterator<T>",
  "map_or map_or_else": "(?,(T)=>R)=>R",
  "is_some_and is_none_or is_ok_and": "((T)=>_)=>_",
  and_then: "((T)=>R)=>R",
  "context with_context": "()=>Result<T,?>",
};

/** A type's parameters are T, U and so on by position, since each `impl` block may name them afresh. */
export const library: Library = {
  "Vec VecDeque LinkedList BinaryHeap HashSet BTreeSet IndexSet 0slice<T>": SEQUENCE,
  "HashMap BTreeMap IndexMap<T,U>": {
    "@element": "[T,U]",
    "@index": "U",
    "get get_mut remove insert": "()=>Option<U>",
    "iter iter_mut into_iter drain range": "()=>Iterator<[T,U]>",
    "keys into_keys": "()=>Iterator<T>",
    "values values_mut into_values": "()=>Iterator<U>",
    entry: "()=>0entry<U>",
    retain: "((T,U)=>_)=>_",
  },
  "0entry<T>": { "or_insert or_insert_with or_default": "()=>T", and_modify: "((T)=>_)=>this" },
  "Option<T>": {
    ...UNWRAPPING,
    "unwrap_or_else get_or_insert get_or_insert_with insert": "()=>T",
    "as_deref as_deref_mut cloned copied take replace or or_else xor": "()=>Option<T>",
    "filter inspect": "((T)=>_)=>Option<T>",
    map: "((T)=>R)=>Option<R>",
    "ok_or ok_or_else": "()=>Result<T,?>",
    flatten: "()=>T",
  },
  "Result<T,U>": {
    ...UNWRAPPING,
    "@error": "U",
    "unwrap_err expect_err": "()=>U",
    unwrap_or_else: "((U)=>_)=>T",
    ok: "()=>Option<T>",
    err: "()=>Option<U>",
    map: "((T)=>R)=>Result<R,U>",
    map_err: "((U)=>R)=>Result<T,R>",
    "or_else inspect_err": "((U)=>_)=>Result<T,?>",
  },
  "Iterator<T>": {
    "@element": "T",
    "next next_back last nth peek min max": "()=>Option<T>",
    "into_iter iter rev skip take step_by chain cloned copied peekable fuse by_ref cycle": "()=>Iterator<T>",
    "filter take_while skip_while inspect": "((T)=>_)=>Iterator<T>",
    "find rfind min_by max_by min_by_key max_by_key reduce": "((T,T)=>_)=>Option<T>",
    "any all for_each try_for_each position": "((T)=>_)=>_",
    map: "((T)=>R)=>Iterator<R>",
    "filter_map flat_map map_while": "((T)=>Iterator<R>)=>Iterator<R>",
    find_map: "((T)=>R)=>R",
    fold: "(R,(R,T)=>?)=>R",
    enumerate: "()=>Iterator<[_,T]>",
    zip: "(Iterator<R>)=>Iterator<[T,R]>",
    collect: "()=>Vec<T>",
  },
  "Mutex RwLock<T>": { "lock read write try_lock try_read try_write get_mut into_inner": "()=>Result<T,?>&T" },
  "RefCell Cell<T>": { "borrow borrow_mut get get_mut take replace into_inner": "()=>T" },
  "OnceCell OnceLock<T>": { "get get_mut": "()=>Option<T>", get_or_init: "()=>T" },
  "Weak<T>": { upgrade: "()=>Option<T>" },
  "Receiver<T>": { "@element": "T", "recv try_recv": "()=>Result<T,?>", "iter try_iter": "()=>Iterator<T>" },
  "0into<T>": { "into as_ref as_mut borrow": "()=>T" },
  // These have no members worth knowing, but the tree's traits may be implemented for them.
  "String str char bool i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64 Path PathBuf Duration": {},
};

export const LIBRARY_TYPES: ReadonlySet<string> = new Set(
  Object.keys(library).flatMap((heading) => heading.replace(/<.*/, "").split(" ")),
);

/** Pointers and guards, through which methods and fields are reached as if they were not there. */
export const POINTERS = /^(?:Box|Rc|Arc|Pin|Cow|Ref|RefMut|\w+Guard|ManuallyDrop|Lazy|LazyLock|LazyCell)$/;

const PRELUDE = `AsMut AsRef Box Clone Copy Debug Default DoubleEndedIterator Drop Eq Err ExactSizeIterator Extend Fn FnMut
  FnOnce From FromIterator Future Hash Into IntoIterator None Ok Ord PartialEq PartialOrd Send Sized Some Sync ToOwned
  ToString TryFrom TryInto Unpin align_of drop size_of size_of_val`;

export const BUILTINS: ReadonlySet<string> = new Set(PRELUDE.split(/\s+/));

/** What derived and blanket implementations give a type. */
export const UNIVERSAL =
  /^(?:clone|clone_from|to_owned|to_string|into|try_into|from|try_from|default|eq|ne|cmp|partial_cmp|min|max|hash|fmt|borrow|borrow_mut|as_ref|as_mut|into_iter)$/;
