apiVersion: 1
providers:
  - name: tlink
    type: file
    options:
      path: /etc/grafana/provisioning/dashboards
