# What the two serving scripts share. All that it installs or converts stays in the user's cache folder.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/signalbox

need() {
  command -v "$1" >/dev/null || { echo "$0 needs $1 on the PATH." >&2; exit 2; }
}

# provide_program PACKAGE PROGRAM VERSION installs $cache/PACKAGE/bin/PROGRAM.
provide_program() {
  [ ! -x "$cache/$1/bin/$2" ] || return 0
  need micromamba
  micromamba create --yes --prefix "$cache/$1" --override-channels --channel conda-forge "$1$3" >&2
}

# provide_llama_cpp sets $llama_cpp, the folder of its programs. One on the PATH comes first: it may suit this CPU better.
provide_llama_cpp() {
  if command -v llama-server >/dev/null; then
    llama_cpp=$(dirname "$(command -v llama-server)")
  else
    provide_program llama.cpp llama-server '>=9222'
    llama_cpp=$cache/llama.cpp/bin
  fi
}

# provide_smollm2 REPOSITORY sets $file. conda-forge's llama.cpp has no converter.
provide_smollm2() {
  file=$cache/models/$1-Q4_K_M.gguf
  [ ! -f "$file" ] || return 0
  need python3
  provide_llama_cpp
  [ -x "$cache/python/bin/pip" ] || python3 -m venv "$cache/python"
  "$cache/python/bin/pip" install --quiet --disable-pip-version-check 'gguf==0.19.0' 'huggingface-hub==2.4.0'
  mkdir -p "$(dirname "$file")"
  "$cache/python/bin/python" "$(dirname "$0")/convert_smollm2.py" "$1" "$file.f16"
  "$llama_cpp/llama-quantize" "$file.f16" "$file.part" Q4_K_M
  mv "$file.part" "$file"
  rm "$file.f16"
}
