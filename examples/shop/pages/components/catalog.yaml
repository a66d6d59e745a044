# No header goes with this call, so all visitors share its answer.
calls:
  products: { get: "shop:products.json", pass-headers: [], cache: 30s, stale: 10m }
