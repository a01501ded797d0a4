# docker compose -f docker/compose.yaml up --build
#
# Play at http://localhost:7780 or with tickline-client. The dashboard is at http://localhost:3000.
name: tickline

services:
  server:
    build: &build
      context: ..
      dockerfile: docker/Dockerfile
    restart: unless-stopped
    ports:
      - 7777:7777/udp
      - 7780:7780
      - 127.0.0.1:7778:7778
    volumes:
      - data:/var/lib/tickline

  bots:
    build: *build
    command: [load, "server:7777", --clients, "48", --room-size, "12", --duration, "0"]
    healthcheck:
      disable: true
    depends_on:
      server:
        condition: service_healthy

  prometheus:
    image: docker.io/prom/prometheus:v3.5.0
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro

  grafana:
    image: docker.io/grafana/grafana:12.1.0
    ports:
      - 127.0.0.1:3000:3000
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/tickline.json
    volumes:
      - ./grafana/datasource.yaml:/etc/grafana/provisioning/datasources/tickline.yaml:ro
      - ./grafana/provider.yaml:/etc/grafana/provisioning/dashboards/tickline.yaml:ro
      - ./grafana/dashboard.json:/etc/grafana/dashboards/tickline.json:ro

volumes:
  data:
