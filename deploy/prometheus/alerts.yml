groups:
  - name: tlink
    rules:
      # A stopped container leaves Docker's DNS, so its target vanishes rather than fails.
      - alert: ServiceDown
        expr: >-
          absent(up{job="parser"} == 1) or absent(up{job="classifier"} == 1)
          or absent(up{job="crowd"} == 1) or absent(up{job="active"} == 1)
          or absent(up{job="worker"} == 1)
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "A service or the workers have no replica left."}

      - alert: StoreDown
        expr: min(tlink_store_up) == 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "The durable Redis does not answer, so every write fails."}

      - alert: CallsFailing
        expr: >-
          sum by (job) (rate(grpc_server_handled_total{grpc_code=~"Internal|Unknown|Unavailable"}[5m]))
          / sum by (job) (rate(grpc_server_handled_total[5m])) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "Over 5% of calls fail through no fault of the caller's."}

      - alert: CallsShed
        expr: sum by (job) (rate(tlink_calls_shed_total[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Calls are being turned away: add replicas."}

      - alert: QueueStalled
        expr: >-
          max by (queue) (tlink_queue_age_seconds{queue="short"}) > 300
          or max by (queue) (tlink_queue_age_seconds{queue="long"}) > 3600
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "A job has waited too long for a worker: add workers."}

      - alert: JobsFailing
        expr: sum by (kind) (increase(tlink_jobs_failed_total[15m])) > 0
        labels: {severity: warning}
        annotations: {summary: "A job failed: see `tlink jobs list`."}

      - alert: JobQuotaNearlyFull
        expr: max(tlink_job_stored_bytes) / max(tlink_job_quota_bytes) > 0.9
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "New batches will soon be refused: delete jobs or raise the quota."}

      - alert: GramCacheFailing
        expr: sum(increase(tlink_gram_cache_faults_total[15m])) > 0
        labels: {severity: warning}
        annotations: {summary: "The cache Redis is failing, so training is slower."}

      - alert: AnnotatorsFailingGold
        expr: min(tlink_gold_accuracy_ratio) < 0.6
        for: 30m
        labels: {severity: warning}
        annotations: {summary: "Many gold questions are missed: check the gold and the annotators."}
