#!/bin/sh
# Serves a model on loopback with llama.cpp. What it installs and downloads stays in the user's cache folder.
set -eu

usage() {
  cat >&2 <<USAGE
Usage: $0 MODEL [OPTION OF llama-server]...

MODEL is one of:
  Qwen/Qwen3-4B-GGUF[:Q4_K_M]           a GGUF repository on Hugging Face
  HuggingFaceTB/SmolLM2-1.7B-Instruct   a SmolLM2 repository, whose weights are converted to Q4_0
  ./model.gguf                          a file

It listens at http://127.0.0.1:8080/v1, unless --port says otherwise.
USAGE
  exit 2
}

need() {
  command -v "$1" >/dev/null || { echo "$0 needs $1 on the PATH." >&2; exit 2; }
}

case "${1:--}" in -*) usage ;; esac
model=$1
shift
cache=${XDG_CACHE_HOME:-$HOME/.cache}/signalbox
programs=$cache/llama.cpp/bin

if [ ! -x "$programs/llama-server" ]; then
  need micromamba
  micromamba create --yes --prefix "$cache/llama.cpp" --override-channels --channel conda-forge 'llama.cpp>=9222' >&2
fi

# conda-forge's package has no converter.
convert() {
  need python3
  [ -x "$cache/python/bin/pip" ] || python3 -m venv "$cache/python"
  "$cache/python/bin/pip" install --quiet --disable-pip-version-check 'gguf==0.19.0' 'huggingface-hub==2.4.0'
  mkdir -p "$(dirname "$file")"
  "$cache/python/bin/python" "$(dirname "$0")/convert_smollm2.py" "$model" "$file.f16"
  "$programs/llama-quantize" "$file.f16" "$file.part" Q4_0
  mv "$file.part" "$file"
  rm "$file.f16"
}

case $model in
  *.gguf) set -- --model "$model" "$@" ;;
  */*[Gg][Gg][Uu][Ff]*) set -- --hf-repo "$model" "$@" ;;
  */SmolLM2-*)
    file=$cache/models/$model-Q4_0.gguf
    [ -f "$file" ] || convert >&2
    set -- --model "$file" "$@"
    ;;
  *) usage ;;
esac

# One slot keeps the prompt's stable part cached. A small model can repeat itself without end, so replies are capped.
exec "$programs/llama-server" --host 127.0.0.1 --port 8080 --alias "$model" --ctx-size 16384 --parallel 1 \
  --n-predict 1500 --reasoning off --no-ui "$@"
