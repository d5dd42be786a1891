# The shared services and two workers on one host. Ports are published on localhost only.
#   export POSTGRES_PASSWORD=... AWS_ACCESS_KEY_ID=... AWS_SECRET_ACCESS_KEY=...
#   docker compose --file deploy/compose.yaml build
#   docker compose --file deploy/compose.yaml --profile gpu up --detach
name: unskew

x-s3: &s3
  AWS_ACCESS_KEY_ID: ${AWS_ACCESS_KEY_ID:?choose an S3 key}
  AWS_SECRET_ACCESS_KEY: ${AWS_SECRET_ACCESS_KEY:?choose an S3 secret}
  AWS_ENDPOINT_URL: http://s3:8333
  AWS_EC2_METADATA_DISABLED: "true"

x-unskew: &unskew
  image: unskew
  pull_policy: never  # the service `bucket` builds it, once
  restart: unless-stopped

x-worker: &worker
  <<: *unskew
  depends_on: [prefect, mlflow]
  volumes: ["models:/home/unskew/.cache"]
  environment:
    <<: *s3
    PREFECT_API_URL: http://prefect:4200/api
    PREFECT_CLIENT_MAX_RETRIES: "12"  # a worker outlasts two hours without its server
    MLFLOW_TRACKING_URI: http://mlflow:5000
    HF_TOKEN:
    OPENAI_API_KEY:
    REFEREE_API_KEY:
    UNSKEW_WEBHOOK:

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: unskew
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a database password of letters and digits}
      POSTGRES_DB: mlflow
    configs: [{source: databases, target: /docker-entrypoint-initdb.d/databases.sql}]
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, unskew]
      interval: 2s
      retries: 30

  s3:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    command: [server, -s3, -dir=/data, -master.telemetry=false]
    environment: *s3
    ports: ["127.0.0.1:8333:8333"]
    volumes: ["s3:/data"]

  bucket:
    <<: *unskew
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      args: [PACKAGE]
    restart: on-failure
    depends_on: [s3]
    environment: *s3
    command: [python, -c, "import s3fs; s3fs.S3FileSystem().makedirs('unskew', exist_ok=True)"]

  mlflow:
    <<: *unskew
    depends_on:
      postgres: {condition: service_healthy}
      bucket: {condition: service_started}
    environment:
      <<: *s3
      MLFLOW_BACKEND_STORE_URI: postgresql+psycopg2://unskew:${POSTGRES_PASSWORD}@postgres/mlflow
      MLFLOW_SERVER_ALLOWED_HOSTS: mlflow:5000,localhost:5000,127.0.0.1:5000
    command: [mlflow, server, --host, 0.0.0.0, --artifacts-destination, "s3://unskew/mlflow"]
    ports: ["127.0.0.1:5000:5000"]

  prefect:
    <<: *unskew
    depends_on:
      postgres: {condition: service_healthy}
    environment:
      PREFECT_SERVER_DATABASE_CONNECTION_URL: postgresql+asyncpg://unskew:${POSTGRES_PASSWORD}@postgres/prefect
      PREFECT_UI_API_URL: http://127.0.0.1:4200/api
    command: [prefect, server, start, --host, 0.0.0.0]
    ports: ["127.0.0.1:4200:4200"]

  cpu-worker:
    <<: *worker
    command: [prefect, worker, start, --pool, cpu, --type, process]

  gpu-worker:
    <<: *worker
    profiles: [gpu]
    command: [prefect, worker, start, --pool, gpu, --type, process, --limit, "1"]
    shm_size: 8gb
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: all, capabilities: [gpu]}]

configs:
  databases:
    content: CREATE DATABASE prefect;

volumes:
  postgres:
  s3:
  models:
