package dev.duroc.session.result;

import java.util.List;

/**
 * What is known about a script before it runs.
 *
 * @param columns the result columns if the script is a single query or DUMP, otherwise empty
 * @param arguments the type of each {@code ?} parameter
 */
public record StatementSignature(List<ResultColumn> columns, List<ResultColumn> arguments) {
  public static final StatementSignature UNKNOWN = new StatementSignature(List.of(), List.of());
}
