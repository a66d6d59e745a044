sluice:
  pages:
    reload: true
  remotes:
    shop: { type: http, url: "http://127.0.0.1:9090", max-parallel: 4 }
