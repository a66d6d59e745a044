timeout: 3s
calls:
  offers: { get: "shop:offers.json" }
