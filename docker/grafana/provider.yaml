apiVersion: 1
providers:
  - name: tickline
    type: file
    options:
      path: /etc/grafana/dashboards
