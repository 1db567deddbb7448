#!/bin/sh
# Validates docker-compose.yml, with and without TLS and Stanza. It needs no Docker engine.
set -eu
cd "$(dirname "$0")/.."
secrets=$(mktemp)
trap 'rm "$secrets"' EXIT
if docker-compose --env-file "$secrets" config -q 2>/dev/null; then
    echo "docker-compose.yml must not start without secrets" >&2
    exit 1
fi
deploy/make-secrets.sh "$secrets"
docker-compose --env-file "$secrets" config -q
TLINK_TLS_CERT=/cert.pem TLINK_TLS_KEY=/key.pem docker-compose --env-file "$secrets" --profile stanza config -q
