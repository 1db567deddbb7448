#!/bin/sh
# Runs the grpcurl and Node examples of docs/grpc.md against a server of its own.
# It needs tlink, grpcurl, node and npm on the PATH.
set -eu
cd "$(dirname "$0")"
folder=$(mktemp -d)
touch "$folder/log"
tlink serve --no-worker --port 0 --metrics-port 0 --http-port 0 --data-dir "$folder" 2>"$folder/log" &
server=$!
trap 'kill $server; wait; rm -r "$folder"' EXIT
until address=$(grep -o '"grpc":"[^"]*' "$folder/log" | cut -d'"' -f4) && [ -n "$address" ]; do
    kill -0 $server || { cat "$folder/log" >&2; exit 1; }
    sleep 0.2
done

grpcurl -plaintext "$address" list | grep tlink.v1.ClassifierService
grpcurl -plaintext "$address" grpc.health.v1.Health/Check | grep SERVING
grpcurl -plaintext -d '{"document": {"text": "The minister resigned on Friday.", "date": "2024-03-13"}}' \
    "$address" tlink.v1.ClassifierService/Annotate | grep 2024-03-08
npm install --silent --prefix node
node node/annotate.js "$address" | grep 'resigned RELATION_OVERLAP 2024-03-08'
