# The service, workers, PostgreSQL and Redis. It needs leadline.yaml and .env
# beside it; docs/deployment.md says what goes into them.
name: leadline

x-leadline: &leadline
  build: .
  env_file: .env
  environment:
    LEADLINE_ADDR: 0.0.0.0:8080
    LEADLINE_API_TOKEN: ${LEADLINE_API_TOKEN:?set LEADLINE_API_TOKEN in .env}
    LEADLINE_DATABASE_URL: postgres://leadline:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}@postgres/leadline?sslmode=disable
    LEADLINE_REDIS_URL: redis://:${REDIS_PASSWORD:?set REDIS_PASSWORD in .env}@redis:6379
  volumes:
    - type: bind
      source: ./leadline.yaml
      target: /etc/leadline/leadline.yaml
      read_only: true
      bind: {create_host_path: false}
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # Paid calls in flight get 20 seconds to finish.
  stop_grace_period: 30s
  restart: unless-stopped

services:
  serve:
    <<: *leadline
    command: [serve]
    # Plain HTTP, for a proxy on this host that adds TLS.
    ports: ["127.0.0.1:8080:8080"]

  # docker compose up -d --scale worker=3
  worker:
    <<: *leadline
    command: [worker]

  postgres:
    image: postgres:17-alpine
    environment:
      POSTGRES_USER: leadline
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, which the temporary server of the first start does not answer.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, leadline]
      interval: 5s
      retries: 12
    restart: unless-stopped

  # Redis keeps nothing on disk: the ledger queues again whatever it loses.
  redis:
    image: redis:7-alpine
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set REDIS_PASSWORD in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set REDIS_PASSWORD in .env}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      retries: 12
    restart: unless-stopped

volumes:
  postgres:
