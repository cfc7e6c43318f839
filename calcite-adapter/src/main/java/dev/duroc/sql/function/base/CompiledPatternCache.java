package dev.duroc.sql.function.base;

import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.util.function.Function;
import java.util.function.Supplier;

/** A cache of recently compiled patterns or templates, since most rows use the same one. */
public final class CompiledPatternCache<K, V> {
  private static final int CAPACITY = 256;

  /** Created lazily, so that queries that do not use the cache do not load its classes. */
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
