# What the two stand-ins of a link share. Sets `words` to the arguments, with response files read,
# and `files` to the objects and archives that they name, each at the index of its word.
# shellcheck shell=bash disable=SC2034 # The scripts that source this use `files`.

words=()
for word in "$@"; do
  if [[ $word == @* && -f ${word#@} ]]; then
    mapfile -d '' -O ${#words[@]} words < <(xargs printf '%s\0' <"${word#@}")
  else
    words+=("$word")
  fi
done

files=() folders=()
for word in "${words[@]}"; do
  [[ $word != -L?* ]] || folders+=("${word#-L}")
done
for i in "${!words[@]}"; do
  case ${words[i]} in
    -lomptarget.devicertl) ;;
    -l?*)
      for folder in "${folders[@]}"; do
        library=$folder/lib${words[i]#-l}
        [ ! -f "$library.so" ] || break
        [ ! -f "$library.a" ] || { files[i]=$library.a && break; }
      done
      ;;
    *.o | *.a) [[ ! -f ${words[i]} || ${words[i - 1]} == -o ]] || files[i]=${words[i]} ;;
  esac
done

# GCC passes -B on in this variable, which would lead back to the stand-ins.
unset COMPILER_PATH
real_tool() {
  command -v "$("${COLLECT_GCC:-${llvm:?}/clang}" "-print-prog-name=$1" 2>/dev/null || echo "$1")"
}
