// The types of the standard library through which the tree's own pass, and those that tell overloads apart.
// A delegate's name ends in the number of its type arguments.
import { libraryOf } from "../../classes/resolution.ts";

const SEQUENCE = {
  "@element @index": "T",
  "First FirstOrDefault Last LastOrDefault Single SingleOrDefault Find FindLast MinBy MaxBy": "((T)=>?)=>T",
  "ElementAt ElementAtOrDefault Peek Pop Dequeue": "()=>T",
  "FirstAsync FirstOrDefaultAsync SingleAsync SingleOrDefaultAsync FindAsync": "((T)=>?)=>Task<T>",
  "Where OrderBy OrderByDescending ThenBy ThenByDescending DistinctBy TakeWhile SkipWhile FindAll Include":
    "((T)=>?)=>IEnumerable<T>",
  "Skip Take Distinct Reverse Concat Append Prepend Union Except Intersect AsEnumerable AsQueryable AsNoTracking":
    "()=>IEnumerable<T>",
  Select: "((T)=>R)=>IEnumerable<R>",
  SelectMany: "((T)=>IEnumerable<R>)=>IEnumerable<R>",
  "OfType Cast": "()=>IEnumerable<R>",
  GroupBy: "((T)=>K)=>IEnumerable<IGrouping<K,T>>",
  ToDictionary: "((T)=>K,(T)=>?)=>Dictionary<K,?>",
  "ToList ToHashSet AsReadOnly": "()=>List<T>",
  ToArray: "()=>Array<T>",
  "ToListAsync ToArrayAsync": "()=>Task<List<T>>",
  "Any All Count Sum Min Max Average ForEach Exists RemoveAll AnyAsync CountAsync": "((T)=>?)=>?",
  "Add Push Enqueue TryDequeue TryPop TryPeek TryTake": "(T)=>?",
  GetEnumerator: "()=>IEnumerator<T>",
};

export const library = libraryOf({
  "byte sbyte short ushort char": { "@widens": "[int,long,float,double,decimal]" },
  "int uint": { "@widens": "[long,float,double,decimal]" },
  "long ulong": { "@widens": "[float,double,decimal]" },
  float: { "@widens": "[double]" },
  "double decimal boolean Object": { "@widens": "[]" },
  String: {
    "@widens": "[ReadOnlySpan]",
    "@index": "char",
    "Substring Trim ToLower ToUpper ToLowerInvariant ToUpperInvariant Replace Format Join Concat": "()=>String",
    Empty: "String",
    Length: "int",
    Split: "()=>Array<String>",
  },
  "Array<T>": { ...SEQUENCE, "@widens": "[]", Length: "int" },
  "IEnumerable ICollection IList IReadOnlyCollection IReadOnlyList IQueryable IAsyncEnumerable IOrderedEnumerable<T>":
    SEQUENCE,
  "List HashSet ISet SortedSet Queue Stack LinkedList Collection ObservableCollection ReadOnlyCollection<T>": SEQUENCE,
  "ImmutableArray ImmutableList ConcurrentQueue ConcurrentBag Span ReadOnlySpan DbSet<T>": SEQUENCE,
  "IGrouping<K,T>": { ...SEQUENCE, Key: "K" },
  "IEnumerator<T>": { Current: "T" },
  "Dictionary IDictionary IReadOnlyDictionary SortedDictionary ConcurrentDictionary ImmutableDictionary<K,V>": {
    "@element": "KeyValuePair<K,V>",
    "@index": "V",
    "GetValueOrDefault GetOrAdd": "(K,(K)=>V)=>V",
    "TryGetValue TryRemove Add TryAdd": "(K,V)=>boolean",
    Keys: "ICollection<K>",
    Values: "ICollection<V>",
    Select: "((KeyValuePair<K,V>)=>R)=>IEnumerable<R>",
    Where: "((KeyValuePair<K,V>)=>?)=>IEnumerable<KeyValuePair<K,V>>",
  },
  "KeyValuePair<K,V>": { Key: "K", Value: "V" },
  "Task ValueTask<T>": { "@awaited Result": "T", ConfigureAwait: "()=>this" },
  "Lazy AsyncLocal ThreadLocal Nullable IOptions IOptionsSnapshot<T>": { Value: "T" },
  IServiceProvider: { "GetService GetRequiredService": "()=>R" },
  Action0: { "@call Invoke": "()=>?" },
  "Action1 Predicate<T>": { "@call Invoke": "(T)=>?" },
  "Action2<T,U>": { "@call Invoke": "(T,U)=>?" },
  "Action3<T,U,V>": { "@call Invoke": "(T,U,V)=>?" },
  "EventHandler<T>": { "@call Invoke": "(_,T)=>?" },
  "Func1<R>": { "@call Invoke": "()=>R" },
  "Func2<T,R>": { "@call Invoke": "(T)=>R" },
  "Func3<T,U,R>": { "@call Invoke": "(T,U)=>R" },
  "Func4<T,U,V,R>": { "@call Invoke": "(T,U,V)=>R" },
});
