# Bole on PostgreSQL and Elasticsearch. Passwords and settings go in .env beside this file:
# see docs/deployment.md.
name: bole

x-service: &service
  restart: unless-stopped
  logging: { driver: local, options: { max-size: 10m, max-file: "5" } }

x-process: &process
  <<: *service
  build: { context: .., dockerfile: deploy/Dockerfile }
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 30s
  volumes: ["data:/data", "backups:/backups"]
  env_file: .env
  environment:
    BOLE_PROBE_HOST: "{process}"
    BOLE_DATABASE_URL: postgresql://bole:${DATABASE_PASSWORD:?set it in .env}@postgresql/bole
    BOLE_SEARCH_URL: http://elasticsearch:9200
    BOLE_SEARCH_USER: elastic
    BOLE_SEARCH_PASSWORD: ${SEARCH_PASSWORD:?set it in .env}
  depends_on:
    postgresql: { condition: service_healthy }
    elasticsearch: { condition: service_healthy }

services:
  # Each has a network of its own: after a reboot, Docker starts them in any order.
  frontend: { <<: *process, command: [frontend], ports: ["127.0.0.1:8000:8000"] }
  admin: { <<: *process, command: [admin], ports: ["127.0.0.1:8001:8001"] }
  spider:
    <<: *process
    command: [spider]
    ports: ["127.0.0.1:8002:8002"]
    # Docker's own filter forbids the user namespaces from which Chromium builds its stricter sandbox.
    # This one lets those through, and lists what it forbids: mounts, modules, BPF, keyrings and the like.
    security_opt: ["no-new-privileges:true", "seccomp:./seccomp.json"]

  # It waits for the others to start, but not to be well: that is what it reports on.
  monitor:
    <<: *process
    entrypoint: [sh, -c, "sleep 60 && exec bole monitor"]
    ports: ["127.0.0.1:8003:8003"]
    depends_on: []

  postgresql:
    <<: *service
    image: postgres:17
    environment:
      POSTGRES_USER: bole
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?set it in .env}
    volumes: ["postgresql:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, bole]
      interval: 5s
      retries: 24

  elasticsearch:
    <<: *service
    image: elasticsearch:8.19.3
    environment:
      discovery.type: single-node
      xpack.security.enabled: "true"
      xpack.security.http.ssl.enabled: "false" # no port of it is published
      ELASTIC_PASSWORD: ${SEARCH_PASSWORD:?set it in .env}
      ES_JAVA_OPTS: -Xms1g -Xmx1g
    volumes: ["elasticsearch:/usr/share/elasticsearch/data"]
    healthcheck:
      test: [CMD-SHELL, 'curl -fsS -u "elastic:$$ELASTIC_PASSWORD" "127.0.0.1:9200/_cluster/health?wait_for_status=yellow"']
      interval: 5s
      retries: 48

volumes:
  data:
  backups:
  postgresql:
  elasticsearch:
