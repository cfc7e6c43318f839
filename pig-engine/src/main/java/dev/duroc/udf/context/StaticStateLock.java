package dev.duroc.udf.context;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Pig never runs two tasks in one JVM at once, so code written for it may keep a formatter or a
 * buffer in a static field. Duroc's tasks therefore hold a lock while they call such code.
 */
public final class StaticStateLock {
  /** The setting that makes all calls hold one lock, for state that is hidden in other classes. */
  static final String SERIAL_SETTING = "duroc.udf.serial";

  private static final Pattern SAFE_TO_SHARE =
      Pattern.compile(
          "[a-z]+|java\\.lang\\.(String|Class|Boolean|Character|Integer|Long|Float|Double|ThreadLocal)"
              + "|java\\.(math|time|nio\\.charset|util\\.concurrent)\\..*|java\\.util\\.regex\\.Pattern"
              + "|org\\.joda\\.time\\.(DateTime|DateTimeZone|format\\.DateTimeFormatter)"
              + "|.*\\.(Log|Logger|Immutable\\w+)|org\\.apache\\.pig\\.data\\.(Tuple|Bag)Factory");

  private StaticStateLock() {}

  /** The lock to hold while calling {@code code}, or null if none is needed. */
  public static @Nullable Object lockFor(Object code, Configuration configuration) {
    if (configuration.getBoolean(SERIAL_SETTING, false)) {
      return configuration.getClassLoader();
    }
    // Use the topmost class with state, so that all its subclasses share one lock.
    Class<?> owner = null;
    for (Class<?> type = code.getClass();
        type != null && !type.getPackageName().matches("org\\.apache\\.pig(\\.builtin)?");
        type = type.getSuperclass()) {
      if (hasState(type) || hasState(type.getNestHost())) {
        owner = type.getNestHost();
      }
    }
    return owner;
  }

  private static boolean hasState(Class<?> type) {
    try {
      return Stream.of(type.getDeclaredFields())
          .filter(field -> Modifier.isStatic(field.getModifiers()) && !field.isSynthetic())
          .anyMatch(field -> !isSafe(field));
    } catch (NoClassDefFoundError unknown) {
      return true;
    }
  }

  private static boolean isSafe(Field field) {
    String type = field.getType().getName();
    boolean fixed =
        Modifier.isFinal(field.getModifiers()) || type.matches(".*(Factory|Log|Logger|Pattern)");
    return fixed && (field.getType().isEnum() || SAFE_TO_SHARE.matcher(type).matches());
  }
}
