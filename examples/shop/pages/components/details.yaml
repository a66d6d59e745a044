# Without its product the page has no point, so a 404 of the shop's is the page's.
required: true
params: [id]
calls:
  product: { get: "shop:products/{id}.json" }
