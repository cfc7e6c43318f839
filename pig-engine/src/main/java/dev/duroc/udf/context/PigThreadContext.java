package dev.duroc.udf.context;

import com.google.common.collect.ForwardingMap;
import dev.duroc.udf.classpath.UdfClassPath;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.counters.GenericCounter;
import org.apache.pig.backend.hadoop.executionengine.TaskContext;
import org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.PigHadoopLogger;
import org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.PigMapReduce;
import org.apache.pig.impl.PigContext;
import org.apache.pig.impl.util.ObjectSerializer;
import org.apache.pig.impl.util.UDFContext;
import org.apache.pig.tools.pigstats.PigStatusReporter;
import org.apache.pig.tools.pigstats.PigWarnCounter;
import org.jspecify.annotations.Nullable;

/**
 * All that Pig's classes look for on the current thread. It is set while users' code runs and put
 * back afterwards, so that sessions share one copy of Pig and nothing of each other's.
 */
public record PigThreadContext(
    ClassLoader loader,
    UDFContext context,
    @Nullable Configuration configuration,
    @Nullable Map<String, Class<?>> classes,
    @Nullable BiConsumer<String, String> warnings) {

  /** Told the class and the kind of each warning that a loader or a storer gives. */
  private static final ThreadLocal<@Nullable BiConsumer<String, String>> WARNINGS =
      new ThreadLocal<>();

  /**
   * Where Pig looks first for a class that it is given the name of, as EvalFunc's constructor is.
   * The public way to add a jar would add it for the whole JVM.
   */
  private static final ThreadLocal<@Nullable Map<String, Class<?>>> CLASS_CACHE = pigsClassCache();

  static {
    HeapThresholds.undoInAnothersJvm();
    PigStatusReporter.getInstance().setContext(new UnreadCounters());
    PigHadoopLogger.getInstance().setReporter(new WarningCounter());
    PigHadoopLogger.getInstance().setAggregate(true);
  }

  /** Sets the state of this thread, and returns the one to {@link #leave} by. */
  public static PigThreadContext enter(
      UdfClassPath classes,
      UDFContext context,
      Configuration configuration,
      BiConsumer<String, String> warnings) {
    PigThreadContext before =
        new PigThreadContext(
            Thread.currentThread().getContextClassLoader(),
            UDFContext.getUDFContext(),
            PigMapReduce.sJobConfInternal.get(),
            CLASS_CACHE.get(),
            WARNINGS.get());
    context.addJobConf(configuration);
    new PigThreadContext(classes.loader(), context, configuration, new Resolver(classes), warnings)
        .leave();
    return before;
  }

  /** Leaves the present state of this thread for this one. */
  public void leave() {
    Thread.currentThread().setContextClassLoader(loader);
    UDFContext.setUdfContext(context);
    PigMapReduce.sJobConfInternal.set(configuration);
    CLASS_CACHE.set(classes);
    WARNINGS.set(warnings);
  }

  /** Sends this thread's warnings elsewhere, until it leaves its present state. */
  public static void divertWarnings(BiConsumer<String, String> warnings) {
    WARNINGS.set(warnings);
  }

  /** A context that holds what {@code UDFContext.serialize} wrote, or nothing. */
  public static UDFContext newContext(@Nullable String notes) {
    UDFContext context = UDFContext.getUDFContext().clone();
    try {
      context.deserializeForSpark(
          notes == null ? ObjectSerializer.serialize(new HashMap<String, String>()) : notes, "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return context;
  }

  @SuppressWarnings("unchecked")
  private static ThreadLocal<@Nullable Map<String, Class<?>>> pigsClassCache() {
    try {
      Field field = PigContext.class.getDeclaredField("classCache");
      field.setAccessible(true);
      return (ThreadLocal<@Nullable Map<String, Class<?>>>) field.get(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this is not the version of Pig that Duroc was built with", e);
    }
  }

  /** A cache that holds each class of a session as soon as it is asked for. */
  private static final class Resolver extends ForwardingMap<String, Class<?>> {
    private final UdfClassPath classes;
    private final Map<String, Class<?>> known = new HashMap<>();

    Resolver(UdfClassPath classes) {
      this.classes = classes;
    }

    @Override
    protected Map<String, Class<?>> delegate() {
      return known;
    }

    @Override
    public @Nullable Class<?> get(@Nullable Object name) {
      return known.computeIfAbsent(String.valueOf(name), this::find);
    }

    private @Nullable Class<?> find(String name) {
      try {
        return classes.load(name);
      } catch (ClassNotFoundException e) {
        return null;
      }
    }
  }

  private static final class WarningCounter implements PigWarnCounter {
    @Override
    public boolean incrWarnCounter(Enum<?> kind, Object count) {
      return true;
    }

    @Override
    public boolean incrWarnCounter(String className, String kind, Object count) {
      BiConsumer<String, String> warnings = WARNINGS.get();
      if (warnings != null) {
        warnings.accept(className, kind);
      }
      return true;
    }
  }

  /** Code may count on there being counters, though nothing shows them. */
  private static final class UnreadCounters extends TaskContext<Object> {
    @Override
    public Object get() {
      return this;
    }

    @Override
    public Counter getCounter(Enum<?> name) {
      return getCounter("", name.name());
    }

    @Override
    public Counter getCounter(String group, String name) {
      return new GenericCounter(name, name);
    }

    @Override
    public boolean incrCounter(Enum<?> name, long delta) {
      return true;
    }

    @Override
    public boolean incrCounter(String group, String name, long delta) {
      return true;
    }
  }
}
