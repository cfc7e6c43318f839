package dev.duroc.udf.context;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Pig never runs two tasks in one JVM at once, so code written for it may keep a formatter or a
 * buffer in a static field. Duroc's tasks take turns to call such code.
 */
public final class StaticStateLock {
  /** The setting that makes all calls take turns, for state that is hidden in other classes. */
  static final String ALL_TAKE_TURNS = "duroc.udf.serial";

  private static final Pattern SAFE_TO_SHARE =
      Pattern.compile(
          "[a-z]+|java\\.lang\\.(String|Class|Boolean|Character|Integer|Long|Float|Double|ThreadLocal)"
              + "|java\\.(math|time|nio\\.charset|util\\.concurrent)\\..*|java\\.util\\.regex\\.Pattern"
              + "|org\\.joda\\.time\\.(DateTime|DateTimeZone|format\\.DateTimeFormatter)"
              + "|.*\\.(Log|Logger|Immutable\\w+)|org\\.apache\\.pig\\.data\\.(Tuple|Bag)Factory");

  private StaticStateLock() {}

  /** What to hold while calling {@code code}, or null if it needs nothing. */
  public static @Nullable Object lockFor(Object code, Configuration configuration) {
    if (configuration.getBoolean(ALL_TAKE_TURNS, false)) {
      return configuration.getClassLoader();
    }
    // The topmost, so that all that inherit the state hold the same lock.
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
