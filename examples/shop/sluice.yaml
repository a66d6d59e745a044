sluice:
  pages:
    reload: true
    locale: en-GB
    zone: Europe/London
  remotes:
    shop:
      type: http
      url: http://127.0.0.1:9090
      max-parallel: 4
      pass-headers: [Cookie]
