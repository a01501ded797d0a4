# docker compose -f docker/compose.yaml up --build
#
# A cluster of three. Play at http://127.0.0.1:7780, 7790 or 7800, or with tickline-client, and
# watch http://localhost:3000. Then take a member away, and bring it back:
#
#   docker compose -f docker/compose.yaml kill member-2
#   docker compose -f docker/compose.yaml start member-2
#
# For players on other machines, set PUBLIC_HOST to this one's address.
name: tickline

x-member: &member
  build: &build
    context: ..
    dockerfile: docker/Dockerfile
  restart: unless-stopped
  network_mode: service:network
  environment:
    TICKLINE_CLUSTER: http://127.0.0.1:2379
    # Only the containers that share the network below can reach the ports that it guards.
    TICKLINE_MOVE_SECRET: only-for-this-example
  depends_on: [etcd]

services:
  # Members send players to each other. With one network for all, an address that they name means
  # the same to the bots inside as to you outside.
  network:
    build: &etcd-build
      context: .
      dockerfile: etcd.Dockerfile
    command: [sleep, infinity]
    init: true
    restart: unless-stopped
    ports:
      - 7777:7777/udp
      - 7780:7780
      - 127.0.0.1:7778:7778
      - 7787:7787/udp
      - 7790:7790
      - 127.0.0.1:7788:7788
      - 7797:7797/udp
      - 7800:7800
      - 127.0.0.1:7798:7798

  etcd:
    build: *etcd-build
    restart: unless-stopped
    network_mode: service:network
    volumes:
      - etcd:/var/lib/etcd

  member-1:
    <<: *member
    command: [serve, "--listen=:7777", "--http=0.0.0.0:7778", "--web=7780",
              "--move-listen=127.0.0.1:7777", "--public-address=${PUBLIC_HOST:-127.0.0.1}:7777"]
    volumes:
      - data:/var/lib/tickline

  member-2:
    <<: *member
    command: [serve, "--listen=:7787", "--http=0.0.0.0:7788", "--web=7790",
              "--move-listen=127.0.0.1:7787", "--public-address=${PUBLIC_HOST:-127.0.0.1}:7787"]
    volumes:
      - data-2:/var/lib/tickline

  member-3:
    <<: *member
    command: [serve, "--listen=:7797", "--http=0.0.0.0:7798", "--web=7800",
              "--move-listen=127.0.0.1:7797", "--public-address=${PUBLIC_HOST:-127.0.0.1}:7797"]
    volumes:
      - data-3:/var/lib/tickline

  bots:
    build: *build
    command: [load, "127.0.0.1:7777", --clients, "48", --room-size, "12", --duration, "0"]
    restart: on-failure
    network_mode: service:network
    healthcheck:
      disable: true
    depends_on:
      member-1: {condition: service_healthy}
      member-2: {condition: service_healthy}
      member-3: {condition: service_healthy}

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
  data-2:
  data-3:
  etcd:
