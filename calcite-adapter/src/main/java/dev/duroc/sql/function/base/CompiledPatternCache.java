package dev.duroc.sql.function.base;

import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.util.function.Function;
import java.util.function.Supplier;

/** Remembers what the last few patterns or templates compiled to, as most rows repeat one. */
public final class CompiledPatternCache<K, V> {
  private static final int CAPACITY = 256;

  /** Made on first use, which spares other queries the loading of its classes. */
  private final Supplier<Cache<K, V>> cache =
      Suppliers.memoize(() -> CacheBuilder.newBuilder().maximumSize(CAPACITY).build());

  private final Function<K, V> compiler;

  public CompiledPatternCache(Function<K, V> compiler) {
    this.compiler = compiler;
  }

  public V get(K source) {
    V compiled = cache.get().getIfPresent(source);
    if (compiled == null) {
      compiled = compiler.apply(source);
      cache.get().put(source, compiled);
    }
    return compiled;
  }
}
