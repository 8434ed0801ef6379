# k6's summary. handleSummary() nests `values` and says which trends are times; --summary-export
# does neither, so only k6's own trends are known to be.
key: metrics
claims: '/"(iteration_duration|http_req_duration)"\s*:\s*\{/'
json:
  - rows: metrics.*
    when: {contains: time, type: trend}
    metrics:
      time: {path: values.med or values.avg, unit: ms}
      '*': {path: values.p(*), unit: ms}
  - rows: metrics./^(http_req_\w+|(iteration|group|grpc_req|ws_session)_duration|ws_connecting|ws_ping)(\{|$)/
    metrics:
      time: {path: med or avg, unit: ms}
      '*': {path: p(*), unit: ms}
  - rows: metrics./^(http_reqs|iterations)(\{|$)/
    metrics:
      throughput: {path: values.rate or rate, unit: ops/s}
  - rows: metrics./^checks(\{|$)|success/
    when: {values.passes or passes: '*'}
    metrics:
      rate: {path: values.rate or value, better: higher, noisy: true}
  - rows: metrics./^http_req_failed(\{|$)/
    metrics:
      rate: {path: values.rate or value, better: lower, noisy: true}
  - rows: metrics.*
    when: {values.passes or passes: '*'}
    metrics:
      rate: {path: values.rate or value, noisy: true}
  - rows: metrics.*
    metrics:
      value: {path: values.med or values.avg or med or avg, noisy: true}
      '*': {path: values.p(*) or p(*), noisy: true}
      count: {path: values.count or count, better: none}
      gauge: {path: values.value or value, better: none}
