// What can be told of a word from its spelling. No header is read while parsing, so macros are known by convention.

export const TYPE_WORDS = "void|char|short|int|long|float|double|signed|unsigned|bool|_Bool|struct|union|enum";

export const KEYWORD = new RegExp(
  `^(?:${TYPE_WORDS}|alignas|alignof|and|asm|auto|break|case|catch|class|co_await|co_return|co_yield|const|const_cast|` +
    "consteval|constexpr|constinit|continue|decltype|default|defined|delete|do|dynamic_cast|else|explicit|extern|false|" +
    "for|friend|goto|if|inline|mutable|namespace|new|noexcept|not|nullptr|operator|or|private|protected|public|register|" +
    "reinterpret_cast|requires|restrict|return|sizeof|static|static_assert|static_cast|switch|template|this|" +
    "thread_local|throw|true|try|typedef|typeid|typename|typeof|using|virtual|volatile|while|NULL|__VA_ARGS__)$",
);

/** `MAX`, `PyObject_HEAD`, `__unused`, `_In_`. */
export function looksLikeMacro(word: string): boolean {
  return word !== "NULL" && /^(?:[A-Z][A-Z\d_]+$|_[_A-Z])|[A-Z]{2}_|_[A-Z]{2}/.test(word);
}

/** Whether a macro's name says that it qualifies the declaration that follows. */
export function looksLikeAttribute(word: string): boolean {
  return /^__(?!BEGIN|END)|API|(?:EX|IM)PORT(?!_SYMBOL)|EXTERN(?!_C)|INLINE|ATTR|DEPRECATED|UNUSED|NO_?(?:RETURN|DISCARD)|PUBLIC|STATIC(?!_ASSERT)|CONSTEXPR|CDECL|CALL$|_FUNC$/.test(
    word,
  );
}

/** GoogleTest, Catch2, doctest, Boost.Test, Criterion, Check and their like. */
export const TEST_MACRO =
  /^(?:(?:TYPED_|G|START_)?TEST(?:_[FP])?|(?:TEMPLATE_)?TEST_CASE(?:_METHOD|_FIXTURE|_TEMPLATE)?|SCENARIO|BOOST_\w+_TEST_CASE|Test)$/;

export function isHeader(path: string): boolean {
  return !/\.(?:c|cc|cpp|cxx|c\+\+)$/i.test(path);
}
