# Three servers for one world, behind HAProxy. See docs/cluster.md.
x-navd: &navd
  build:
    context: ..
    dockerfile: docker/Dockerfile
  environment:
    NAVD_STORE: postgresql://navd@postgres/navd
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it to a password for the database}
    NAVD_TOKEN_FILE: /run/secrets/tokens
    NAVD_MAX_MEMORY: ${NAVD_MAX_MEMORY:-1G}
  secrets: [tokens]
  depends_on:
    postgres:
      condition: service_healthy
  read_only: true
  tmpfs: [/tmp]
  stop_grace_period: 30s
  restart: unless-stopped

services:
  navd1: *navd
  navd2: *navd
  navd3: *navd

  haproxy:
    image: haproxy:2.8
    ports: ["127.0.0.1:7070:7070"]
    volumes: ["./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro"]
    depends_on: [navd1, navd2, navd3]
    restart: unless-stopped

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: navd
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to a password for the database}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=navd]
      interval: 2s
      retries: 30
    restart: unless-stopped

secrets:
  tokens:
    file: tokens

volumes:
  database:
