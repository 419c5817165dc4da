# An invented service, whose throughput rises with its latency.
parameters:
  - {name: cache_mb, lower: 16, upper: 512, step: 16}
  - {name: batch_size, lower: 4, upper: 128, type: integer}
objectives:
  - {metric: throughput, goal: maximize}
  - {metric: latency, goal: minimize, threshold: 90}
status_quo: current
