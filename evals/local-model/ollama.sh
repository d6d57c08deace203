#!/bin/sh
# Serves a model on loopback with Ollama. On x86, conda-forge builds it with AVX2, and llama.cpp without.
set -eu
. "$(dirname "$0")/provide.sh"

model=${1:-}
case $model in
  *.gguf) file=$(realpath "$model") ;;
  */SmolLM2-*) provide_smollm2 "$model" >&2 ;;
  *)
    cat >&2 <<USAGE
Usage: $0 MODEL [PARAMETER OF A MODELFILE, as in 'num_thread 2']...

MODEL is a GGUF file, or a SmolLM2 repository on Hugging Face, whose weights are converted.
It listens at http://127.0.0.1:11434/v1, unless OLLAMA_HOST says otherwise.
USAGE
    exit 2
    ;;
esac
shift
provide_program ollama ollama '>=0.24'

ollama=$cache/ollama/bin/ollama
name=$(basename "$model" .gguf)
modelfile=$cache/Modelfile
export OLLAMA_MODELS="$cache/models/ollama" OLLAMA_NO_CLOUD=1 OLLAMA_KEEP_ALIVE=1h
# On a CPU, flash attention takes most of the time of a long prompt.
export OLLAMA_FLASH_ATTENTION=0
{
  echo "FROM $file"
  # A small model can repeat itself without end, so replies are capped. JSON repeats itself rightly.
  printf 'PARAMETER %s\n' 'num_ctx 16384' 'num_predict 1500' 'repeat_penalty 1' "$@"
} >"$modelfile"

(
  until "$ollama" list >/dev/null 2>&1; do sleep 1; kill -0 $$; done
  "$ollama" create "$name" --file "$modelfile" >&2
  echo "Ready: OPENAI_BASE_URL=http://${OLLAMA_HOST:-127.0.0.1:11434}/v1 SIGNALBOX_MODEL=$name"
) &
exec "$ollama" serve
