import {
  assert,
  cachedProduct,
  cacheProduct,
  describeValue,
  isRow,
  productKey,
  type Product,
  type ProductChange,
  type World,
} from "cachelab/spec";

/** Part of the spec: writers that never touch the cache, and the judge of what they leave in it. */
export class Writers {
  private readonly changed = new Set<number>();
  private writes = 0;

  constructor(private readonly world: World) {}

  /** Caches each product as it is now, and then updates it. */
  async update(...products: Product[]): Promise<void> {
    for (const { id } of products) {
      await this.write([id], () =>
        this.world.db.direct.updateProduct(id, { price: this.world.db.row(id)!.price + 1 }),
      );
    }
  }

  /** An update that leaves the price as it is. With no changes, it raises only the version. */
  edit(id: number, changes: { name?: string }): Promise<void> {
    return this.write([id], () => this.world.db.direct.updateProduct(id, changes));
  }

  insert(id: number): Promise<void> {
    return this.write([id], () => this.world.db.direct.createProduct({ id, name: "New lamp", price: 5 }));
  }

  delete(id: number): Promise<void> {
    return this.write([id], () => this.world.db.direct.deleteProduct(id));
  }

  move(id: number, newId: number): Promise<void> {
    return this.write([id, newId], () => {
      this.world.note(`an update changes id ${id} to ${newId}`);
      this.world.db.sqlite
        .prepare("UPDATE products SET id = ?, version = version + 1 WHERE id = ?")
        .run(newId, id);
    });
  }

  /** Many updates to one product, as a single line of the timeline. */
  backlog({ id }: Product, changes: number): Promise<void> {
    return this.write([id], () => {
      this.world.note(`product ${id} is updated ${changes} times`);
      const update = this.world.db.sqlite.prepare("UPDATE products SET version = version + 1 WHERE id = ?");
      for (let change = 0; change < changes; change++) update.run(id);
    });
  }

  async assertNoneStale(when: string): Promise<void> {
    for (const id of this.changed) {
      const [cached, row] = [await cachedProduct(this.world, id), this.world.db.row(id)];
      assert.ok(
        cached === undefined || (row ? isRow(cached, row) : cached === null),
        `${when}, ${productKey(id)} still holds ${describeValue(cached)}, ` +
          `but the database has ${row ? describeValue(row) : "no such row"}.`,
      );
    }
  }

  private async write(ids: number[], commit: () => unknown): Promise<void> {
    const { db, redis, random } = this.world;
    for (const id of ids) {
      this.changed.add(id);
      if (await redis.exists(productKey(id))) continue;
      await redis.set(productKey(id), JSON.stringify(db.row(id)), "EX", 600);
    }
    commit();
    // Every second offset follows a gap, so that neither counting changes nor adding one works.
    if (++this.writes % 2 === 1) return;
    db.sqlite
      .prepare(
        "UPDATE change_log SET position = position + ? WHERE position = (SELECT max(position) FROM change_log)",
      )
      .run(random.int(1, 9));
  }
}

/** The changes that instances have been given, leaving out their first `since` database calls. */
export function changesRead(world: World, since: number = 0): ProductChange[] {
  const reads = world.db.log.slice(since).filter(({ name }) => name === "readChanges");
  return reads.flatMap(({ result }) => (result as ProductChange[] | undefined) ?? []);
}

export function countUnread(world: World): number {
  const read = new Set(changesRead(world).map(({ offset }) => offset));
  return Number(world.db.sqlite.prepare("SELECT count(*) FROM change_log").pluck().get()) - read.size;
}

/** Puts `row` back whenever a step deletes it, as a busy reader would, and counts the times. */
export function countDeletes(world: World, row: Product): () => number {
  let deletes = 0;
  world.afterEveryStep(async () => {
    if (await world.redis.exists(productKey(row.id))) return;
    deletes++;
    await cacheProduct(world, row);
  });
  return () => deletes;
}
