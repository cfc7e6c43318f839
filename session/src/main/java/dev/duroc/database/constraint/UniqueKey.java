package dev.duroc.database.constraint;

import dev.duroc.catalog.NamedConstraint;
import dev.duroc.sqlparser.tree.TableSyntax;

/** A primary key, a UNIQUE or a unique index, ready to be checked. */
public record UniqueKey(NamedConstraint<TableSyntax.Key> constraint, KeyExtractor key) {}
