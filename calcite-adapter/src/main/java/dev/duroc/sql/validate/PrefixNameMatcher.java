package dev.duroc.sql.validate;

import dev.duroc.sql.rewrite.SelectItemNamer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.sql.validate.SqlNameMatchers;
import org.jspecify.annotations.Nullable;

/**
 * Matches names case-insensitively. A field that Pig calls {@code pigs::name} is the column {@code
 * name} if that is unambiguous, and either name matches it.
 */
public final class PrefixNameMatcher implements SqlNameMatcher {
  private final SqlNameMatcher delegate = SqlNameMatchers.withCaseSensitive(false);

  @Override
  public @Nullable RelDataTypeField field(RelDataType rowType, String name) {
    RelDataTypeField field = delegate.field(rowType, name);
    if (field == null) {
      SelectItemNamer.requireUnambiguous(name, rowType.getFieldNames());
    }
    int prefix = name.lastIndexOf("::");
    return field != null || prefix < 0
        ? field
        : delegate.field(rowType, name.substring(prefix + 2));
  }

  @Override
  public boolean isCaseSensitive() {
    return false;
  }

  @Override
  public boolean matches(String string, String name) {
    return delegate.matches(string, name);
  }

  @Override
  public <K extends List<String>, V> @Nullable V get(
      Map<K, V> map, List<String> prefixNames, List<String> names) {
    return delegate.get(map, prefixNames, names);
  }

  @Override
  public String bestString() {
    return delegate.bestString();
  }

  @Override
  public int frequency(Iterable<String> names, String name) {
    return delegate.frequency(names, name);
  }

  @Override
  public Set<String> createSet() {
    return delegate.createSet();
  }
}
