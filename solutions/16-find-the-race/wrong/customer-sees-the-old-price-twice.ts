// Mistake: never shows the customer the new price.
// Fails: price-goes-back
// Reason: The customer saw ${first} and then ${second}.
export function deleteThenUpdate(): string[] {
  return ["writer", "reader", "reader", "reader", "writer"];
}

export function updateThenSet(): string[] {
  return ["writer1", "writer2", "writer2", "writer1"];
}

export function setThenUpdate(): string[] {
  return ["reader", "writer", "reader", "reader", "writer"];
}

export function updateThenDelete(): string[] {
  return ["reader", "reader", "writer", "writer", "reader"];
}

export function doubleDelete(): string[] {
  return ["writer", "reader", "reader", "writer", "writer", "reader"];
}

export function lookAgain(): string[] {
  return ["reader", "reader", "reader", "writer", "writer", "reader"];
}

export function warmCache(): string[] {
  return ["writer1", "writer1", "reader", "reader", "writer2", "writer2", "reader"];
}

export function priceGoesBack(): string[] {
  return ["reader", "reader", "writer", "writer", "reader", "customer", "customer", "writer"];
}
