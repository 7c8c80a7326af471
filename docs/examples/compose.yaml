# DOMAIN=lab.example.org docker compose --file docs/examples/compose.yaml up --detach --build
name: wordlikeness

services:
  wordlikeness:
    build:
      context: ../..
      dockerfile: docs/examples/Dockerfile
    command: ["wordlikeness", "serve", "--domain", "${DOMAIN:?Set DOMAIN to this machine's host name}"]
    environment:
      WORDLIKENESS_DISK: kept
    ports: ["80:80", "443:443"]
    volumes: ["data:/data"]
    init: true
    restart: unless-stopped

# The database, its backups and the certificates. `down --volumes` deletes them.
volumes:
  data:
