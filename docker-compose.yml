# `docker compose up` needs nothing else. Settings go in .env: see docs/install.md.
name: earlylook

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-often: &often
  interval: 10s
  timeout: 8s
  retries: 3
  start_period: 3m

x-app: &app
  <<: *service
  build: .
  init: true
  cap_drop: [ALL]
  env_file:
    - path: .env
      required: false
  environment:
    EARLYLOOK_SECRETS: /secrets
    EARLYLOOK_HEARTBEAT_FOLDER: /run/earlylook
    EARLYLOOK_PUBLIC_URL: https://${EARLYLOOK_HOST:-localhost}
    EARLYLOOK_TRUSTED_PROXIES: ${EARLYLOOK_SUBNET:-172.29.80}.2
  volumes: ["data:/data", "secrets:/secrets:ro"]
  networks: [back, out]
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_started}

services:
  proxy:
    <<: *service
    image: caddy:2.11-alpine
    command: [caddy, run, --config, /etc/caddy/Caddyfile]
    cap_drop: [ALL]
    cap_add: [NET_BIND_SERVICE]
    environment:
      EARLYLOOK_HOST: ${EARLYLOOK_HOST:-localhost}
      # An email address here asks a public authority for a certificate.
      EARLYLOOK_TLS: ${EARLYLOOK_TLS:-internal}
    ports: ["80:80", "443:443"]
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    networks:
      front:
        ipv4_address: ${EARLYLOOK_SUBNET:-172.29.80}.2
    depends_on:
      web: {condition: service_healthy}
    healthcheck:
      <<: *often
      test: [CMD, wget, -q, -t, "1", -T, "5", -O, /dev/null, "http://127.0.0.1:2020/"]

  web:
    <<: *app
    command: [earlylook, web, --host, 0.0.0.0, --port, "8000"]
    networks: [front, back]
    healthcheck:
      <<: *often
      test: [CMD, python, -c, "from urllib.request import *; build_opener(ProxyHandler({})).open('http://127.0.0.1:8000/readyz')"]

  worker:
    <<: *app
    command: [earlylook, worker]
    healthcheck:
      <<: *often
      # Each lane touches its file while it reaches the database, and runs or seeks jobs.
      test: [CMD-SHELL, "[ $$(find /run/earlylook/urgent /run/earlylook/background -newermt '30 seconds ago' | wc -l) = 2 ]"]

  scheduler:
    <<: *app
    command: [earlylook, scheduler]
    healthcheck:
      <<: *often
      test: [CMD-SHELL, "find /run/earlylook/scheduler -newermt '30 seconds ago' | grep -q ."]

  # These two run once at each start. The others wait for them to succeed.
  migrate:
    <<: *app
    command: [earlylook, migrate]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  secrets:
    <<: *service
    build: .
    command: [python, /opt/earlylook/make_secrets.py, /secrets, "postgres:5432", "redis:6379"]
    restart: "no"
    cap_drop: [ALL]
    network_mode: none
    volumes: ["secrets:/secrets"]

  postgres:
    <<: *service
    image: postgres:15-bookworm
    # Its reports of a failed statement would quote the statement's values.
    command: [postgres, -c, max_connections=300, -c, log_min_messages=log, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    shm_size: 256m
    stop_grace_period: 1m
    environment:
      POSTGRES_USER: earlylook
      POSTGRES_PASSWORD_FILE: /secrets/postgres-password
      POSTGRES_INITDB_ARGS: --data-checksums
    volumes: ["database:/var/lib/postgresql/data", "secrets:/secrets:ro"]
    networks: [back]
    depends_on: &after-secrets
      secrets: {condition: service_completed_successfully}
    healthcheck:
      <<: *often
      # Over TCP, on which it does not listen until it has been set up.
      test: [CMD, pg_isready, -q, -h, 127.0.0.1, -U, earlylook]

  redis:
    <<: *service
    image: redis:7.2-bookworm
    # It only wakes workers, so it keeps nothing.
    command: [redis-server, /secrets/redis.conf, --save, "", --maxmemory, 64mb, --maxmemory-policy, allkeys-lru]
    user: redis
    cap_drop: [ALL]
    volumes: ["secrets:/secrets:ro"]
    networks: [back]
    depends_on: *after-secrets
    healthcheck:
      <<: *often
      test: [CMD-SHELL, "REDISCLI_AUTH=$$(cat /secrets/redis-password) redis-cli ping | grep -q PONG"]

networks:
  front:
    ipam:
      config:
        # Web containers get the upper half, so none can take the proxy's trusted address.
        - subnet: ${EARLYLOOK_SUBNET:-172.29.80}.0/24
          ip_range: ${EARLYLOOK_SUBNET:-172.29.80}.128/25
          gateway: ${EARLYLOOK_SUBNET:-172.29.80}.1
  back:
    internal: true
  # To S3, if it is set.
  out:

volumes:
  certificates:
  data:
  database:
  secrets:
