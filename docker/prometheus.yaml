global:
  scrape_interval: 5s

scrape_configs:
  - job_name: tickline
    static_configs:
      - targets: ["network:7778", "network:7788", "network:7798"]
