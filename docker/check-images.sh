#!/usr/bin/env bash
# Builds the CPU images with buildah, and has them find the credits of a film on loopback.
# Arguments go to `buildah build`, such as `--build-arg BASE=localhost/my-python`.
set -euo pipefail
cd "$(dirname "$0")/.."

for target in services triton-cpu; do
  buildah build --layers --file docker/Dockerfile --target "$target" \
    --tag "localhost/tailslate-$target" "$@" .
done

data=$(mktemp -d)
chmod 777 "$data"
services=$(buildah from --pull-never localhost/tailslate-services)
replica=$(buildah from --pull-never localhost/tailslate-triton-cpu)
finish() {
  # buildah passes no signal on, so each service notes its own process id.
  cat "$data"/*.pid 2>/dev/null | xargs -r kill || true
  wait
  buildah rm "$services" "$replica" >/dev/null
  rm -rf "$data"
}
trap finish EXIT

run() {
  buildah run --network host --pid host --volume "$data:/data" \
    --volume "$PWD/examples:/examples:ro" --env TAILSLATE_DATA_DIR=/data "$@"
}

start() {
  local name=$1 container=$2
  shift 2
  run "$container" sh -c 'echo $$ >"/data/$0.pid"; exec tailslate "$@"' "$name" "$@" \
    >"$data/$name.out" &
}

# The API and a replica print their address once they are ready.
address() {
  for _ in $(seq 600); do
    grep -m1 127.0.0.1 "$data/$1.out" && return
    sleep 1
  done
  echo "$1 did not start" >&2
  return 1
}

unwanted=$(run "$services" find /opt/tailslate /home \
  -name 'libcu*.so*' -o -name '*.safetensors' -o -name '*.onnx' -size +1M)
[ -z "$unwanted" ] || { echo "CUDA or weights in the services' image: $unwanted" >&2; exit 1; }

start triton "$replica" models serve --grpc-port 0 --http-port 0 --metrics-port 0
run "$services" python /examples/sample_film.py /data/film.mp4
run "$services" tailslate migrate
triton=$(address triton)
start api "$services" api --no-migrate --port 0 --triton "$triton"
start worker "$services" worker --no-migrate --triton "$triton"
run "$services" tailslate scaler run --help >/dev/null
api=$(address api)
result=$(run "$services" timeout 900 \
  tailslate submit /data/film.mp4 --wait --format json --api-url "$api")
grep '"end_credits"' <<<"$result"
grep '"backend": *"triton"' <<<"$result"
buildah images | grep localhost/tailslate-
