# The visitor's cookie goes with this call, so each visitor has an answer of their own in the cache.
calls:
  me: { get: "shop:me.json", optional: true, cache: 10s }
