params: [name]
timeout: 2s
calls:
  user:   { get: "shop:users/{name}.json" }
  orders: { get: "shop:orders/{user.id}.json", optional: true }
