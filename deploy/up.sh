#!/bin/sh
# Makes the secrets, builds the image and starts everything. Options go to `docker compose up`.
set -eu
cd "$(dirname "$0")/.."
deploy/make-secrets.sh
docker compose build
docker compose up --detach --wait "$@"
echo "gRPC is on port 50051 and Grafana on 3000. The tokens and passwords are in .env."
