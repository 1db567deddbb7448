global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: tlink
    # Docker's DNS gives every replica. Each service's name becomes its series' `job`.
    dns_sd_configs:
      - names: [parser, classifier, crowd, active, worker]
        type: A
        port: 9464
        refresh_interval: 15s
    relabel_configs:
      - source_labels: [__meta_dns_name]
        target_label: job
