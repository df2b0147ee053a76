# Copy example.env to .env and fill it in, then: docker compose up --detach --build
name: claudette

x-site: &site
  env_file: .env
  environment:
    SECRET_KEY: ${SECRET_KEY:?Set it in .env}
    DATABASE_URL: postgres://claudette:${POSTGRES_PASSWORD:?Set it in .env}@postgres/claudette
    CELERY_BROKER_URL: redis://redis:6379/0
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

services:
  migrate:
    <<: *site
    build: {context: .., dockerfile: docker/Dockerfile, target: web}
    command: [claudette, migrate, --no-input]
    restart: "no"
    healthcheck: {disable: true}
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *site
    build: {context: .., dockerfile: docker/Dockerfile, target: web}
    ports: ["127.0.0.1:8000:8000"]  # for your reverse proxy
    volumes: ["web-data:/data"]

  worker:
    <<: *site
    build: {context: .., dockerfile: docker/Dockerfile, target: worker-cpu}
    volumes: ["worker-cache:/data"]

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: claudette
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    command: [postgres, -c, max_connections=200]
    shm_size: 256mb
    volumes: ["database:/var/lib/postgresql/data"]
    restart: unless-stopped
    healthcheck:
      # Over TCP, because the server that first sets up the database listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, claudette]
      interval: 5s
      start_period: 60s

  # Messages only wake workers, so Redis keeps nothing on disk.
  redis:
    image: redis:7.2
    command: [redis-server, --save, ""]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  database:
  web-data:
  worker-cache:
