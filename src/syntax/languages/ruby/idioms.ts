// The calls that declare something, which the outline, the facts and the merge must all agree on.

/** `describe` and its like hold other blocks; `it` and its like are the cases. */
export const TEST_GROUP = /^[xf]?(?:describe|context|feature|shared_examples(?:_for)?|shared_context)$/;
export const TEST_CASE = /^[xf]?(?:it|specify|example|scenario)$|^(?:test|should)$/;

/** The start of a constant's value when that makes a class. */
export const MAKES_CLASS = /^(?:::)?(?:(?:Struct|Class|Module)\.new|Data\.define)\b/;

/** On a line of its own, each of these changes the methods below it. */
export const SECTION = /^(?:private|protected|public|module_function)$/;

/** Statements that only put a condition on what they hold. */
export const CONDITIONAL = /^(?:if|unless|elsif|else|then|begin|rescue|case|when|body_statement|block_body)$/;
