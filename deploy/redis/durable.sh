# Starts the durable Redis. Its settings come on standard input, since `ps` shows arguments.
#
# Outside clients are "celery", who may add to the short queue and read a result by its id. Their
# messages can name any key as a queue, so our own Celery runs as "broker", which reaches no data.
exec redis-server - <<END
bind 0.0.0.0
dir /data
save ""
appendonly yes
appendfsync always
maxmemory-policy noeviction
requirepass "$REDISCLI_AUTH"
user broker on ">$REDISCLI_AUTH" +@all -@dangerous &celery-task-meta-* ~celery* ~_kombu.* ~unacked*
user celery on ">$CELERY_PASSWORD" +ping +hello +select +multi +exec +discard \
    +subscribe +unsubscribe &celery-task-meta-* \
    "(+lpush +llen +exists ~celery ~celery???)" \
    "(+sadd +smembers ~_kombu.binding*.celery)" \
    "(+get +mget +del ~celery-task-meta-*)"
END
