// Each script hands the words to `cosm complete`, so it never needs updating. That prints a line `files` or `words`,
// and then one candidate on each line, with its description after a tab.

const BASH = `_cosm() {
  local line kind quote word words=()
  # Bash splits words at = and : and leaves their quotes in, so the line is split again. Nothing in it is run.
  for quote in '' '"' "'"; do
    line="\${COMP_LINE:0:COMP_POINT}.$quote"
    xargs true <<<"$line" 2>/dev/null && break
  done
  while IFS= read -r -d '' word; do words+=("$word"); done < <(xargs printf '%s\\0' <<<"$line" 2>/dev/null)
  ((\${#words[@]} > 1)) || return
  local last=$((\${#words[@]} - 1))
  words[last]=\${words[last]%.}
  local typed=\${words[last]} kept= found=()
  [[ -z $quote && $typed == *[=:]* ]] && kept=\${typed%"\${typed##*[=:]}"}
  {
    IFS= read -r kind
    while IFS=$'\\t' read -r word _; do found+=("\${word#"$kept"}"); done
  } < <(cosm complete -- "\${words[@]:1}" 2>/dev/null)
  if [[ $kind == files ]]; then
    compopt -o default
    ((\${#found[@]})) && while IFS= read -r word; do found+=("$word"); done < <(compgen -f -- "\${typed#"$kept"}")
  fi
  # Bash's own quoting leaves $ and backticks live in a word that is no file's name.
  COMPREPLY=()
  for word in "\${found[@]}"; do
    if [[ -z $quote ]]; then printf -v word %q "$word"; elif [[ $word == *[\\'\\"\\$\\\`\\\\!]* ]]; then continue; fi
    COMPREPLY+=("$word")
  done
}
complete -F _cosm cosm
`;

const ZSH = `#compdef cosm
_cosm() {
  local -a lines described
  local line
  lines=("\${(@f)$(cosm complete -- "\${(@Q)words[2,CURRENT-1]}" "\${(Q)PREFIX}" 2>/dev/null)}")
  for line in "\${(@)lines[2,-1]}"; do
    described+=("\${\${\${line%%$'\\t'*}//\\\\/\\\\\\\\}//:/\\\\:}:\${line#*$'\\t'}")
  done
  local found=1
  _describe cosm described && found=0
  [[ $lines[1] == files ]] && _files && found=0
  return found
}
if [[ $funcstack[1] == _cosm ]]; then _cosm "$@"; else compdef _cosm cosm; fi
`;

const FISH = `function __cosm_complete
  set -l typed (commandline --current-token --cut-at-cursor)
  set -l word (string unescape -- "$typed")
  set -l lines (cosm complete -- (commandline --tokenize --current-process --cut-at-cursor)[2..] "$word" 2>/dev/null)
  string join -- \\n $lines[2..]
  test "$lines[1]" = files; and __fish_complete_path "$typed"
end
complete --command cosm --no-files --arguments '(__cosm_complete)'
`;

export const SCRIPTS: ReadonlyMap<string, string> = new Map([
  ["bash", BASH],
  ["zsh", ZSH],
  ["fish", FISH],
]);
