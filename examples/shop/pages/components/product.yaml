params: [id]
calls:
  product: { get: "shop:products.json?ids={keys}", batch: { key: id, max: 100 } }
