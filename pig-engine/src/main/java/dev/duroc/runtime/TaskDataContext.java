package dev.duroc.runtime;

import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.linq4j.QueryProvider;
import org.apache.calcite.schema.SchemaPlus;
import org.jspecify.annotations.Nullable;

/** What code from Calcite's translator needs to run inside a task. */
public final class TaskDataContext implements DataContext {
  private final Map<String, Object> variables;

  public TaskDataContext(Task task) {
    long utc = task.startMillis();
    long local = task.timeZone().convertUTCToLocal(utc);
    this.variables =
        Map.of(
            Variable.UTC_TIMESTAMP.camelName, utc,
            Variable.CURRENT_TIMESTAMP.camelName, local,
            Variable.LOCAL_TIMESTAMP.camelName, local,
            Variable.TIME_ZONE.camelName, task.timeZone().toTimeZone(),
            Variable.LOCALE.camelName, Locale.ROOT);
  }

  /** Calcite's functions throw all kinds of exception to reject an argument. */
  public static DurocException failure(String function, RuntimeException cause) {
    return Diagnostic.error(
            ErrorCode.BAD_VALUE, "`" + function + "` cannot work with one of its values")
        .because(Objects.toString(cause.getMessage(), "it gave no reason"))
        .toException();
  }

  @Override
  public @Nullable Object get(String name) {
    return variables.get(name);
  }

  @Override
  public @Nullable SchemaPlus getRootSchema() {
    return null;
  }

  @Override
  public JavaTypeFactory getTypeFactory() {
    return new JavaTypeFactoryImpl(DurocTypeSystem.INSTANCE);
  }

  @Override
  public QueryProvider getQueryProvider() {
    throw new IllegalStateException("Duroc runs no linq4j queries");
  }
}
