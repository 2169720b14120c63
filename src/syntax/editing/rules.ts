export interface EditRules {
  /** Text that is equal for two pieces of source when their layouts mean the same. Undefined if that cannot be told. */
  meaningOf(source: string, extension: string): string | undefined;
}
