#!/bin/sh
# Serves a model on loopback with llama.cpp.
set -eu
. "$(dirname "$0")/provide.sh"

model=${1:-}
case $model in
  *.gguf) from=--model file=$model ;;
  */*[Gg][Gg][Uu][Ff]*) from=--hf-repo file=$model ;;
  */SmolLM2-*) from=--model; provide_smollm2 "$model" >&2 ;;
  *)
    cat >&2 <<USAGE
Usage: $0 MODEL [OPTION OF llama-server]...

MODEL is one of:
  Qwen/Qwen3-4B-GGUF[:Q4_K_M]           a GGUF repository on Hugging Face
  HuggingFaceTB/SmolLM2-1.7B-Instruct   a SmolLM2 repository, whose weights are converted
  ./model.gguf                          a file

It listens at http://127.0.0.1:8080/v1, unless --port says otherwise.
USAGE
    exit 2
    ;;
esac
shift
provide_llama_cpp

# One slot keeps the prompt's stable part cached. A small model can repeat itself without end, so replies are capped.
exec "$llama_cpp/llama-server" "$from" "$file" --alias "$model" --host 127.0.0.1 --port 8080 --ctx-size 16384 \
  --parallel 1 --n-predict 1500 --reasoning off --no-ui "$@"
