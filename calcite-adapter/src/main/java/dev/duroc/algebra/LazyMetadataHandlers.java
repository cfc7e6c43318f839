package dev.duroc.algebra;

import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.metadata.BuiltInMetadata;
import org.apache.calcite.rel.metadata.DefaultRelMetadataProvider;
import org.apache.calcite.rel.metadata.MetadataHandler;
import org.apache.calcite.rel.metadata.MetadataHandlerProvider;
import org.apache.calcite.rel.metadata.ProxyingMetadataHandlerProvider;

/**
 * Provides each of Calcite's metadata handlers when it is first needed. The default provider
 * compiles them, and the proxying one makes a class for each of the 27 at once; either costs more
 * than a short run.
 */
final class LazyMetadataHandlers implements MetadataHandlerProvider {
  static final LazyMetadataHandlers INSTANCE = new LazyMetadataHandlers();

  private final MetadataHandlerProvider proxies =
      new ProxyingMetadataHandlerProvider(DefaultRelMetadataProvider.INSTANCE);
  private final Map<Class<?>, Object> handlers = new ConcurrentHashMap<>();

  /** A handler of every kind, whose exception makes Calcite call {@link #revise}. */
  private final Object placeholder =
      Proxy.newProxyInstance(
          BuiltInMetadata.class.getClassLoader(),
          Arrays.stream(BuiltInMetadata.class.getClasses())
              .flatMap(kind -> Arrays.stream(kind.getDeclaredClasses()))
              .filter(MetadataHandler.class::isAssignableFrom)
              .toArray(Class<?>[]::new),
          (proxy, method, arguments) -> {
            throw new NoHandler(RelNode.class);
          });

  private LazyMetadataHandlers() {}

  @Override
  public <H extends MetadataHandler<?>> H handler(Class<H> kind) {
    return kind.cast(handlers.getOrDefault(kind, placeholder));
  }

  @Override
  public <H extends MetadataHandler<?>> H revise(Class<H> kind) {
    return kind.cast(handlers.computeIfAbsent(kind, unused -> proxies.handler(kind)));
  }
}
