package dev.duroc.sql.macro;

import dev.duroc.dialect.Feature;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;

/** What a macro may ask the validator about its arguments. */
public interface TypedScope {
  RelDataType typeOf(SqlNode node);

  /** The expression that a node stands for, if it is a {@link DeferredMacro}, or else the node. */
  SqlNode expanded(SqlNode node);

  boolean has(Feature feature);

  /** A SELECT item, in the scope of its own query. */
  record Item(SqlNode expression, TypedScope scope) {}

  /** The item that gives a column its values, if the column is that of a subquery. */
  Optional<Item> definitionOf(SqlIdentifier column);

  /** Whether a column is that of a table, and its type was not inferred from a file. */
  boolean isDeclared(SqlIdentifier column);
}
