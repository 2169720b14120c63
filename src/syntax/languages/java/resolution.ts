import { CLASS_RESOLUTION } from "../../classes/resolution.ts";
import type { ResolutionRules } from "../../facts/rules.ts";
import { library } from "./library.ts";

/** The common names of `java.lang`, which need no import. */
const BUILTINS = `Appendable ArithmeticException AssertionError AutoCloseable Boolean Byte CharSequence Character Class
  ClassCastException ClassLoader ClassNotFoundException Cloneable Comparable Deprecated Double Enum Error Exception Float
  FunctionalInterface IllegalArgumentException IllegalStateException IndexOutOfBoundsException Integer
  InterruptedException Iterable Long Math NullPointerException Number NumberFormatException Object Override Record Runnable
  Runtime RuntimeException SafeVarargs Short String StringBuffer StringBuilder SuppressWarnings System Thread ThreadLocal
  Throwable UnsupportedOperationException Void`;

export const resolution: ResolutionRules = {
  ...CLASS_RESOLUTION,
  builtins: new Set(BUILTINS.split(/\s+/)),
  library,
  isUniversalMember: (name) => /^(toString|equals|hashCode|getClass|clone|finalize|wait|notify|notifyAll)$/.test(name),
};
