package dev.duroc.session.result;

import java.util.List;

/**
 * What is known of a text before it runs.
 *
 * @param columns those of its result if it is a single query or DUMP, or else none
 * @param arguments the type of each {@code ?} in it
 */
public record StatementSignature(List<ResultColumn> columns, List<ResultColumn> arguments) {
  public static final StatementSignature UNKNOWN = new StatementSignature(List.of(), List.of());
}
