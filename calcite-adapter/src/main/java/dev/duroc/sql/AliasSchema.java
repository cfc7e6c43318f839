package dev.duroc.sql;

import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.TranslatableTable;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.schema.lookup.LikePattern;
import org.apache.calcite.schema.lookup.Lookup;
import org.apache.calcite.schema.lookup.Named;
import org.jspecify.annotations.Nullable;

/**
 * The schema that exposes Pig aliases as tables. Unlike Calcite's own schemas, it receives each
 * name as the query spells it.
 */
final class AliasSchema extends AbstractSchema implements Lookup<Table> {
  private Function<String, @Nullable Named<TranslatableTable>> finder = name -> null;

  void findWith(Function<String, @Nullable Named<TranslatableTable>> newFinder) {
    finder = newFinder;
  }

  @Override
  public Lookup<Table> tables() {
    return this;
  }

  @Override
  public @Nullable Table get(String name) {
    return Named.entityOrNull(getIgnoreCase(name));
  }

  @Override
  public @Nullable Named<Table> getIgnoreCase(String name) {
    Named<TranslatableTable> found = finder.apply(name);
    return found == null ? null : new Named<>(found.name(), found.entity());
  }

  @Override
  public Set<String> getNames(LikePattern pattern) {
    return Set.of();
  }
}
