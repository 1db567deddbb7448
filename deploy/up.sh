#!/bin/sh
# Makes the secrets, builds the image and starts everything. Options go to `docker compose up`.
set -eu
cd "$(dirname "$0")/.."
deploy/make-secrets.sh
# The containers read these as other users, whatever the umask was when they were checked out.
chmod -R a+rX deploy/grafana deploy/nginx deploy/prometheus deploy/redis
# Stanza answers to the name "parser" too, and calls must not go to both engines.
if grep -q '^COMPOSE_PROFILES=.*stanza' .env; then export TLINK_PARSERS=0; fi
docker compose build
docker compose up --detach --wait "$@"
echo "gRPC is on port 50051 and Grafana on 3000. The tokens and passwords are in .env."
