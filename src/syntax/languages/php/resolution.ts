import { CLASS_RESOLUTION, libraryOf } from "../../classes/resolution.ts";
import type { ResolutionRules } from "../../facts/rules.ts";

export const library = libraryOf({
  // Also stands for any generic type from outside the tree, which is nearly always a collection.
  "Array<T>": {
    "@element @index": "T",
    "first last get current find pop shift top dequeue": "()=>T",
    "all toArray values": "()=>Array<T>",
    "each filter reject sortBy": "((T)=>?)=>Array<T>",
    map: "((T)=>R)=>Array<R>",
  },
  array_map: "((T)=>R,Array<T>)=>Array<R>",
  array_filter: "(Array<T>,(T)=>?)=>Array<T>",
  "array_walk array_any array_all": "(Array<T>,(T)=>?)=>?",
  "usort uasort": "(Array<T>,(T,T)=>?)=>?",
  "array_values array_reverse array_merge array_slice array_unique iterator_to_array": "(Array<T>)=>Array<T>",
  "reset end current array_pop array_shift array_first array_last": "(Array<T>)=>T",
});

export const resolution: ResolutionRules = {
  ...CLASS_RESOLUTION,
  // Scripts that never run together may declare the same name, and then each means its own.
  canSee: () => true,
  builtins: new Set(),
  library,
  constructorNames: ["__construct"],
};
