# docs/deployment.md explains this. Settings, POSTGRES_PASSWORD among them, go in .env.
name: factcheck

x-factcheck: &factcheck
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 20s
  env_file: .env
  environment: &environment
    DATABASE_URL: postgres://factcheck:${POSTGRES_PASSWORD}@postgres/factcheck
    CELERY_BROKER_URL: redis://redis:6379/0
    FACTCHECK_STORAGE: ${FACTCHECK_STORAGE:-/data/storage}
    FACTCHECK_HOSTS: ${FACTCHECK_HOSTS:-localhost}
  volumes: [storage:/data/storage, cache:/data/cache]
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

x-training: &training
  <<: *factcheck
  command: [worker, training]
  # Its home holds the checkpoints, from which a run resumes in a new container.
  volumes: [storage:/data/storage, cache:/data/cache, training:/data/home]

services:
  web:
    <<: *factcheck
    command: [serve, --host, 0.0.0.0, --workers]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 2m

  intake:
    <<: *factcheck
    command: [worker, intake]

  checks:
    <<: *factcheck
    command: [worker, checks]

  training-cpu:
    <<: *training
    profiles: [cpu]

  training-gpu:
    <<: *training
    profiles: [gpu]
    environment:
      <<: *environment
      # With auto, a GPU that cannot be used would mean days of training on the CPU.
      FACTCHECK_DEVICE: cuda
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: factcheck
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put a password of letters and digits in .env}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      # Over TCP, which the server that sets up a new database does not listen on.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, factcheck]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    # It need keep nothing, since the job table is the truth.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  cache:
  postgres:
  storage:
  training:
