#!/bin/bash
# The manual page and the completion know every command and flag of the program given as $1.
set -euo pipefail
program=$1
packaging=$(dirname "$0")/../../packaging
# shellcheck source=/dev/null
source "$packaging/completion.bash"

# Prints the completions of the last of the given words.
completions() {
  COMP_WORDS=("$program" "$@")
  COMP_CWORD=$#
  _mtbo "$program" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  printf '%s\n' "${COMPREPLY[@]}"
}

expect() {
  grep -qwF -- "$2" <<<"$1" || { echo "$3 lacks $2" >&2 && exit 1; }
}

expect "$(completions rep)" reproduce "the completion of commands"
expect "$(completions run hart)" hartmann6 "the completion of configs"
expect "$(completions suggest --)" --count "the completion of flags"
expect "$(completions suggest --for on)" online "the completion of --for"

manual=$(sed 's/\\-/-/g; s/\\f.//g' "$packaging/mtbo.1")
common=$(sed '/^\.SH COMMANDS/q' <<<"$manual")
for command in $(completions "" | grep -v '^-'); do
  expect "$manual" ".SS mtbo $command" mtbo.1
  section=$(awk -v command="$command" '/^\.S[SH]/ { inside = $3 == command } inside' <<<"$manual")
  for flag in $(completions "$command" --); do
    expect "$common $section" "$flag" "mtbo.1, under $command,"
  done
done
