# For `promtool test rules`. Each alert is quiet at 19 minutes, and firing at 40.
rule_files: [../../deploy/prometheus/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="parser"}', values: 1x60}
      - {series: 'up{job="classifier"}', values: 1x60}
      - {series: 'up{job="crowd"}', values: 1x60}
      - {series: 'up{job="active"}', values: 1x60}
      - {series: 'up{job="worker"}', values: 1x20 stale}
    alert_rule_test:
      - {alertname: ServiceDown, eval_time: 19m}
      - alertname: ServiceDown
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "A service or the workers have no replica left."}
  - interval: 1m
    input_series:
      - {series: 'tlink_store_up{job="crowd"}', values: 1x20 0x40}
    alert_rule_test:
      - {alertname: StoreDown, eval_time: 19m}
      - alertname: StoreDown
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "The durable Redis does not answer, so every write fails."}
  - interval: 1m
    input_series:
      - {series: 'grpc_server_handled_total{job="parser",grpc_code="OK"}', values: 0+100x60}
      - {series: 'grpc_server_handled_total{job="parser",grpc_code="InvalidArgument"}', values: 0+100x60}
      - {series: 'grpc_server_handled_total{job="parser",grpc_code="Unavailable"}', values: 0x20 0+50x40}
    alert_rule_test:
      - {alertname: CallsFailing, eval_time: 19m}
      - alertname: CallsFailing
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: parser, severity: critical}
            exp_annotations: {summary: "Over 5% of calls fail through no fault of the caller's."}
  - interval: 1m
    input_series:
      - {series: 'tlink_calls_shed_total{job="parser"}', values: 0x20 0+5x40}
    alert_rule_test:
      - {alertname: CallsShed, eval_time: 19m}
      - alertname: CallsShed
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: parser, severity: warning}
            exp_annotations: {summary: "Calls are being turned away: add replicas."}
  - interval: 1m
    input_series:
      - {series: 'tlink_queue_age_seconds{queue="short"}', values: 1x20 0+60x40}
      - {series: 'tlink_queue_age_seconds{queue="long"}', values: 900x60}
    alert_rule_test:
      - {alertname: QueueStalled, eval_time: 19m}
      - alertname: QueueStalled
        eval_time: 40m
        exp_alerts:
          - exp_labels: {queue: short, severity: warning}
            exp_annotations: {summary: "A job has waited too long for a worker: add workers."}
  - interval: 1m
    input_series:
      - {series: 'tlink_jobs_failed_total{kind="train"}', values: 0x35 1x25}
    alert_rule_test:
      - {alertname: JobsFailing, eval_time: 19m}
      - alertname: JobsFailing
        eval_time: 40m
        exp_alerts:
          - exp_labels: {kind: train, severity: warning}
            exp_annotations: {summary: "A job failed: see `tlink jobs list`."}
  - interval: 1m
    input_series:
      - {series: 'tlink_job_stored_bytes', values: 50x20 95x40}
      - {series: 'tlink_job_quota_bytes', values: 100x60}
    alert_rule_test:
      - {alertname: JobQuotaNearlyFull, eval_time: 19m}
      - alertname: JobQuotaNearlyFull
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "New batches will soon be refused: delete jobs or raise the quota."}
  - interval: 1m
    input_series:
      - {series: 'tlink_gram_cache_faults_total{cause="down"}', values: 0x20 0+1x40}
    alert_rule_test:
      - {alertname: GramCacheFailing, eval_time: 19m}
      - alertname: GramCacheFailing
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "The cache Redis is failing, so training is slower."}
  - interval: 1m
    input_series:
      - {series: 'tlink_gold_accuracy_ratio', values: 0.9x8 0.4x52}
    alert_rule_test:
      - {alertname: AnnotatorsFailingGold, eval_time: 19m}
      - alertname: AnnotatorsFailingGold
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Many gold questions are missed: check the gold and the annotators."}
