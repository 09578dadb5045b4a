// Mistake: has the reader query and SET although its GET was a hit.
// Fails: delete-then-update
// Reason: Move {number} is {move}, who has finished and has no step left to take.
export function deleteThenUpdate(): string[] {
  return ["reader", "reader", "writer", "writer", "reader"];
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
  return [
    "reader",
    "reader",
    "writer",
    "writer",
    "customer",
    "customer",
    "customer",
    "reader",
    "customer",
    "writer",
  ];
}
