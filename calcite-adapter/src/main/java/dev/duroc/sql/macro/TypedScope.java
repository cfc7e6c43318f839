package dev.duroc.sql.macro;

import dev.duroc.dialect.Feature;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlNode;

/** What a macro may ask the validator about its arguments. */
public interface TypedScope {
  RelDataType typeOf(SqlNode node);

  /** The expression that a node stands for, if it is a {@link DeferredMacro}, or else the node. */
  SqlNode expanded(SqlNode node);

  boolean has(Feature feature);
}
