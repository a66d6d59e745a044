# Two nodes that share one queue in PostgreSQL, and one limit on an S3 store. From the repository's root:
#   export SLUICE_TOKEN=$(openssl rand -hex 16)
#   docker compose -f docker/compose.yaml up --wait
# The database and the store publish no port, and their passwords are for trying this out.
name: sluice

x-node: &node
  build:
    context: ..
    dockerfile: docker/Dockerfile.${SLUICE_BUILD:-jvm}
  command: [serve, --config, /etc/sluice/sluice.yaml]
  environment:
    SLUICE_TOKEN: ${SLUICE_TOKEN:?set it to a secret of your choice}
    SLUICE_DATABASE_URL: jdbc:postgresql://database:5432/sluice
    SLUICE_DATABASE_PASSWORD: example-password
    S3_ENDPOINT: http://store:9000
    S3_KEY: example-key
    S3_SECRET: example-secret
  depends_on:
    database: { condition: service_healthy }
    store: { condition: service_started }
  restart: unless-stopped
  # Open requests get 10 s to end, which is just when Docker would kill the process.
  stop_grace_period: 30s

services:
  one:
    <<: *node
    ports: ["127.0.0.1:8081:8080"]
    volumes: ["one:/var/lib/sluice", "./sluice.yaml:/etc/sluice/sluice.yaml:ro", "../docs:/etc/sluice/shared:ro"]

  two:
    <<: *node
    ports: ["127.0.0.1:8082:8080"]
    volumes: ["two:/var/lib/sluice", "./sluice.yaml:/etc/sluice/sluice.yaml:ro", "../docs:/etc/sluice/shared:ro"]

  database:
    image: postgres:17
    environment:
      POSTGRES_USER: sluice
      POSTGRES_PASSWORD: example-password
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the server that initialises a new volume already answers on its socket.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, sluice]
      interval: 2s
      retries: 30
    restart: unless-stopped

  # Each folder below /data is a bucket.
  store:
    image: rclone/rclone:1.73
    command: [serve, s3, /data, --addr, ":9000", --auth-key, "example-key,example-secret"]
    volumes: ["store:/data/backups"]
    restart: unless-stopped

volumes:
  one:
  two:
  database:
  store:
