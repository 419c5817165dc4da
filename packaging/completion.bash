# shellcheck shell=bash
# Bash completion for mtbo. Commands, flags and configs are read from the program's own help.

_mtbo() {
  local program=${1/#\~/$HOME} current=$2 previous=$3 command=${COMP_WORDS[1]} words=""
  if ((COMP_CWORD == 1)); then
    words="--help --version $("$program" --help 2>/dev/null | sed -n 's/^  \([a-z]\+\) .*/\1/p')"
  elif [[ $current == -* ]]; then
    words=$("$program" "$command" --help 2>/dev/null | sed -n 's/^  \(-. \[ \)\?\(--[a-z0-9-]\+\).*/\2/p')
  elif [[ $previous == --for ]]; then
    words="best offline online"
  elif [[ $previous == "$command" && $command =~ ^(run|show)$ ]]; then
    words=$("$program" list 2>/dev/null | sed -n '/^Configs:/,$s/^  \([^ ]\+\).*/\1/p')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
  if [[ $previous == run && $command == run && $current != -* ]]; then
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$current")
  fi
}

# Where nothing matches, the shell completes file names.
complete -o default -o filenames -F _mtbo mtbo
