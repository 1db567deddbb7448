# Start it with deploy/up.sh, which first writes the secrets to .env. See docs/deployment.md.
name: tlink

x-container: &container
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-environment: &environment
  TLINK_HOST: 0.0.0.0
  TLINK_TOKEN: ${TLINK_TOKEN:?run deploy/up.sh to make the secrets}
  TLINK_ADMIN_TOKEN: ${TLINK_ADMIN_TOKEN:?run deploy/up.sh to make the secrets}
  TLINK_GATEWAY: gateway:50052
  TLINK_REDIS_URL: redis://:${REDIS_PASSWORD:?run deploy/up.sh to make the secrets}@redis:6379
  TLINK_BROKER_URL: redis://broker:${REDIS_PASSWORD}@redis:6379
  TLINK_CACHE_URL: redis://:${REDIS_PASSWORD}@cache:6379
  TLINK_PUBLIC_URL: ${TLINK_PUBLIC_URL:-http${TLINK_TLS_CERT:+s}://localhost:8080}
  TLINK_JOB_QUOTA_MB: ${TLINK_JOB_QUOTA_MB:-}
  TLINK_JOB_KEEP_HOURS: ${TLINK_JOB_KEEP_HOURS:-}
  TLINK_MAX_JOBS: ${TLINK_MAX_JOBS:-}
  TLINK_MAX_CALLS: ${TLINK_MAX_CALLS:-}

x-annotating: &annotating
  <<: *environment
  TLINK_SERVER_PROCESSES: ${TLINK_SERVER_PROCESSES:-2}

x-service: &service
  <<: *container
  image: tlink
  pull_policy: never
  environment: *environment
  stop_grace_period: 30s
  depends_on:
    redis: {condition: service_healthy}
  healthcheck:
    test: [CMD, tlink, health, --server, "localhost:50051"]
    interval: 15s
    timeout: 10s
    start_period: 60s

x-redis: &redis
  <<: *container
  image: redis:7.2-alpine
  user: redis
  environment:
    REDISCLI_AUTH: ${REDIS_PASSWORD}
  healthcheck:
    test: [CMD-SHELL, "redis-cli -h localhost ping | grep PONG"]
    interval: 5s
    start_period: 120s

services:
  parser:
    <<: *service
    build: {context: ., dockerfile: deploy/Dockerfile}
    command: [tlink, serve, parser]
    environment: *annotating
    deploy: {replicas: "${TLINK_PARSERS:-1}"}
    depends_on: []

  # Answers to the name "parser": it needs TLINK_PARSERS=0.
  parser-stanza:
    <<: *service
    profiles: [stanza]
    image: tlink-stanza
    build: {context: ., dockerfile: deploy/Dockerfile, target: stanza}
    command: [tlink, serve, parser, --engine, stanza]
    depends_on: []
    networks:
      default: {aliases: [parser]}

  classifier:
    <<: *service
    command: [tlink, serve, classifier]
    environment: *annotating

  crowd:
    <<: *service
    command: [tlink, serve, crowd]

  active:
    <<: *service
    command: [tlink, serve, active]

  worker:
    <<: *service
    command: [tlink, worker]
    deploy: {replicas: "${TLINK_WORKERS:-1}"}
    environment:
      <<: *environment
      # Workers parse for themselves, unless this names the gateway.
      TLINK_GATEWAY: ${TLINK_WORKER_GATEWAY:-}
      TLINK_PROCESSES: ${TLINK_PROCESSES:-2}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://localhost:9464')"]
      interval: 15s
      timeout: 10s
      start_period: 60s

  redis:
    <<: *redis
    command: [sh, /etc/tlink/redis.sh]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
      CELERY_PASSWORD: ${CELERY_PASSWORD:?run deploy/up.sh to make the secrets}
    ports: ["${TLINK_BROKER_BIND:-127.0.0.1}:${TLINK_BROKER_PORT:-6379}:6379"]
    volumes: ["./deploy/redis/durable.sh:/etc/tlink/redis.sh:ro", "redis:/data"]
    stop_grace_period: 60s

  cache:
    <<: *redis
    command: [sh, /etc/tlink/redis.sh]
    volumes: ["./deploy/redis/cache.sh:/etc/tlink/redis.sh:ro"]

  gateway:
    <<: *container
    image: nginx:1.28-alpine
    user: ${TLINK_GATEWAY_USER:-nginx}
    command: [nginx, -e, stderr, -c, /etc/tlink/nginx.conf]
    stop_signal: SIGQUIT
    stop_grace_period: 30s
    # Each call has a connection of its own to a replica, so ports must come free at once.
    sysctls: {net.ipv4.tcp_tw_reuse: 1}
    ports:
      - "${TLINK_BIND:-127.0.0.1}:50051:50051"
      - "${TLINK_BIND:-127.0.0.1}:8080:8080"
    volumes:
      - ./deploy/nginx/nginx.conf:/etc/tlink/nginx.conf:ro
      - ./deploy/nginx/listen${TLINK_TLS_CERT:+-tls}.conf:/etc/tlink/listen.conf:ro
      - ${TLINK_TLS_CERT:-/dev/null}:/etc/tlink/cert.pem:ro
      - ${TLINK_TLS_KEY:-/dev/null}:/etc/tlink/key.pem:ro
    healthcheck:
      test: [CMD, wget, -qO-, "http://127.0.0.1:8081"]
      interval: 15s

  prometheus:
    <<: *container
    image: prom/prometheus:v3.5.0
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --storage.tsdb.retention.time=30d
    volumes: ["./deploy/prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    healthcheck:
      test: [CMD, wget, -qO-, "http://127.0.0.1:9090/-/ready"]
      interval: 15s

  grafana:
    <<: *container
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?run deploy/up.sh to make the secrets}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/provisioning/dashboards/tlink.json
      # Each of these would otherwise call out to the internet.
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_NEWS_NEWS_FEED_ENABLED: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
      GF_PLUGINS_PUBLIC_KEY_RETRIEVAL_DISABLED: "true"
      GF_SECURITY_DISABLE_GRAVATAR: "true"
    ports: ["${TLINK_GRAFANA_BIND:-127.0.0.1}:3000:3000"]
    volumes: ["./deploy/grafana:/etc/grafana/provisioning:ro", "grafana:/var/lib/grafana"]
    healthcheck:
      test: [CMD, wget, -qO-, "http://127.0.0.1:3000/api/health"]
      interval: 15s
      start_period: 60s

volumes:
  redis:
  prometheus:
  grafana:
