# Signalbox on PostgreSQL. Put POSTGRES_PASSWORD in .env, with any other setting, and run `docker compose up`.
services:
  signalbox:
    build: .
    init: true
    restart: unless-stopped
    depends_on:
      postgres:
        condition: service_healthy
    env_file:
      - path: .env
        required: false
    environment:
      # The password stands apart from the address, so that it needs no escaping.
      DATABASE_URL: postgres://signalbox@postgres/signalbox
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
      PORT: 3000
      SIGNALBOX_DATA_DIR: /data
    ports:
      - 127.0.0.1:3000:3000
    volumes:
      - data:/data

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: signalbox
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    healthcheck:
      # Over TCP, since the server that sets up a new database listens only on a socket.
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=signalbox"]
      interval: 5s
      retries: 12
    volumes:
      - postgres:/var/lib/postgresql/data

volumes:
  data:
  postgres:
