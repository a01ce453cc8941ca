export type Limit = <T>(work: () => Promise<T>) => Promise<T>;

/** Lets at most `size` pieces of work run at once, in the order asked. */
export function limiter(size: number): Limit {
  const waiting: (() => void)[] = [];
  let free = Math.floor(size);
  return async (work) => {
    if (free > 0) free--;
    else await new Promise<void>((resolve) => waiting.push(resolve));
    try {
      return await work();
    } finally {
      const next = waiting.shift();
      if (next) next();
      else free++;
    }
  };
}

/** `Promise.all`, but it fails only when all the work has ended, so that nothing outlives a clean-up. */
export async function allEnded<T>(promises: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}
