package dev.duroc.sql.validate;

import com.google.common.collect.Iterables;
import dev.duroc.sql.rewrite.SelectItemNamer;
import dev.duroc.sqllexer.Identifiers;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.sql.validate.SqlNameMatchers;
import org.jspecify.annotations.Nullable;

/**
 * Matches names exactly, or else in any case. A field that Pig calls {@code pigs::name} is the
 * column {@code name} if that is unambiguous, and either name matches it.
 */
public final class PrefixNameMatcher implements SqlNameMatcher {
  private final SqlNameMatcher delegate = SqlNameMatchers.withCaseSensitive(false);

  /**
   * The spellings of the name that was last found exactly in a row that has it in several cases.
   * Once Calcite has found a field, it compares the name with each of the others, and does not say
   * which row they are in.
   */
  private Set<String> distinct = Set.of();

  /** Prepares for the names of tables, which match in any case. */
  void forgetFields() {
    distinct = Set.of();
  }

  @Override
  public @Nullable RelDataTypeField field(RelDataType rowType, String name) {
    List<RelDataTypeField> found =
        Identifiers.matching(name, rowType.getFieldList(), RelDataTypeField::getName);
    RelDataTypeField field = Iterables.getFirst(found, null);
    Set<String> spellings =
        rowType.getFieldNames().stream().filter(name::equalsIgnoreCase).collect(Collectors.toSet());
    if (field == null) {
      SelectItemNamer.requireUnambiguous(name, rowType.getFieldNames());
    } else if (spellings.size() > 1) {
      distinct = spellings.contains(name) ? spellings : Set.of();
    }
    int prefix = name.lastIndexOf("::");
    return field != null || prefix < 0
        ? field
        : delegate.field(rowType, name.substring(prefix + 2));
  }

  @Override
  public boolean isCaseSensitive() {
    return !distinct.isEmpty();
  }

  @Override
  public boolean matches(String string, String name) {
    return (distinct.contains(string) && distinct.contains(name))
        ? string.equals(name)
        : delegate.matches(string, name);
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
    return Identifiers.matching(name, names).size();
  }

  @Override
  public Set<String> createSet() {
    return new LinkedHashSet<>();
  }
}
