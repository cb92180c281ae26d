# Example rules. They expect jobs named trimgate-authority, trimgate-proxy and trimgate-indexer.
groups:
  - name: trimgate
    rules:
      - alert: TrimgateDown
        expr: up{job=~"trimgate-.*"} == 0 or trimgate_healthy == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job }} on {{ $labels.instance }} cannot do its job. Read its journal."

      - alert: TrimgatePermissionsStale
        # Three times the default full_interval. Raise it if a pass takes longer.
        expr: trimgate_permission_age_seconds > 3 * 3600
        labels: {severity: critical}
        annotations:
          summary: "Files in {{ $labels.source }} may be shown to users who have lost access."

      - alert: TrimgateSearchesFailing
        expr: >
          sum by (job, instance) (rate(trimgate_http_requests_total{code=~"5.."}[5m]))
          / sum by (job, instance) (rate(trimgate_http_requests_total[5m])) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "More than 1% of the requests to {{ $labels.instance }} fail."

      - alert: TrimgateAuditRecordsLost
        expr: increase(trimgate_audit_lost_total[10m]) > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot write its audit log. Is the disk full?"

      - alert: TrimgateSearchesSlow
        expr: >
          histogram_quantile(0.99, sum by (le, instance)
            (rate(trimgate_http_request_duration_seconds_bucket{job="trimgate-proxy"}[5m]))) > 2
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "1% of the searches on {{ $labels.instance }} take more than 2 seconds."

      - alert: TrimgateDirectoryErrors
        expr: rate(trimgate_directory_errors_total[5m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Look-ups on {{ $labels.instance }} get no answer from the directory."

      - alert: TrimgateDictionaryStale
        expr: trimgate_dictionary_age_seconds > 60
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "New files stay hidden: {{ $labels.instance }} cannot read tokens from Solr."

      - alert: TrimgateSourceFailing
        expr: trimgate_source_failing == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Passes over {{ $labels.source }} fail. Run trimgate-indexer check."

      - alert: TrimgateDeletionsHeld
        expr: trimgate_held_deletions > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} files are gone from {{ $labels.source }}. Restore them, or confirm."

      - alert: TrimgateFilesFailing
        expr: trimgate_failed_files > 0
        for: 6h
        labels: {severity: info}
        annotations:
          summary: "{{ $value }} files in {{ $labels.source }} cannot be read; status lists them."
