package dev.duroc.sqlparser.tree;

import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A view as CREATE VIEW defines it.
 *
 * @param columns the names that it assigns to the first columns of the query, if any
 * @param body everything after the name
 * @param query the query, or the path of the script
 * @param script the path that follows {@code USING PIG}, if the view is a Pig Latin script
 */
public record ViewDefinition(
    SqlToken name, List<String> columns, Span body, Span query, @Nullable SqlToken script) {}
