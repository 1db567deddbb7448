#!/bin/sh
# Adds to the file named (default: .env) a new random value for each secret that it lacks.
set -eu
file=${1:-.env}
umask 077
touch "$file"
for name in TLINK_TOKEN TLINK_ADMIN_TOKEN REDIS_PASSWORD CELERY_PASSWORD GRAFANA_PASSWORD; do
    if ! grep -q "^$name=." "$file"; then
        if [ -n "$(tail -c 1 "$file")" ]; then echo >>"$file"; fi
        echo "$name=$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')" >>"$file"
    fi
done
