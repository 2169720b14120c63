# topocosm on PostgreSQL. docs/server.md says how to set the two secrets.
services:
  topocosm:
    build: .
    restart: unless-stopped
    environment:
      TOPOCOSM_DATABASE: postgres://cosm@postgres/cosm
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      TOPOCOSM_ADMIN_TOKEN: ${TOPOCOSM_ADMIN_TOKEN:?set it in .env}
    # Only this machine can reach it. For others, put a proxy with TLS in front.
    ports:
      - 127.0.0.1:7420:7420
    # Requests get 25 seconds to finish.
    stop_grace_period: 30s
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: cosm
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    # Over TCP, since the server that sets a new database up listens only on a socket.
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, cosm]
      interval: 2s
      retries: 30

volumes:
  postgres:
