# Starts the cache. Its settings come on standard input, since `ps` shows arguments.
exec redis-server - <<END
bind 0.0.0.0
dir /tmp
save ""
maxmemory 1gb
maxmemory-policy allkeys-lru
requirepass "$REDISCLI_AUTH"
END
