services:
  navd:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    environment:
      NAVD_TOKEN_FILE: /run/secrets/tokens
    secrets: [tokens]
    ports: ["127.0.0.1:7070:7070"]
    volumes: ["store:/data"]
    read_only: true
    tmpfs: [/tmp]
    stop_grace_period: 30s
    restart: unless-stopped

secrets:
  tokens:
    file: tokens

volumes:
  store:
