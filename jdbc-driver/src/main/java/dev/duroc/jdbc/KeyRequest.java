package dev.duroc.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import dev.duroc.catalog.TextEdit;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Dialect;
import dev.duroc.jdbc.meta.SqlExceptions;
import dev.duroc.sqllexer.SqlLexer;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.SqlParser;
import dev.duroc.sqlparser.tree.ParsedStatement;
import dev.duroc.sqlparser.tree.SqlStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * A statement's text, and the request for its generated keys. As in pgjdbc, those are the rows of a
 * RETURNING that is added to an INSERT.
 *
 * @param returnsKeys whether the rows that {@code sql} returns are keys
 * @param positions the columns of those rows that are wanted, from 1; none for all
 */
record KeyRequest(String sql, boolean returnsKeys, List<Integer> positions) {

  static KeyRequest none(String sql) {
    return new KeyRequest(sql, /* returnsKeys= */ false, List.of());
  }

  static KeyRequest of(String sql, int generatedKeys, Dialect dialect) {
    return generatedKeys == Statement.RETURN_GENERATED_KEYS
        ? returning(sql, "*", List.of(), dialect)
        : none(sql);
  }

  static KeyRequest of(String sql, int @Nullable [] positions, Dialect dialect) {
    return positions == null || positions.length == 0
        ? none(sql)
        : returning(sql, "*", ImmutableList.copyOf(Ints.asList(positions)), dialect);
  }

  static KeyRequest of(String sql, String @Nullable [] names, Dialect dialect) {
    return names == null || names.length == 0
        ? none(sql)
        : returning(
            sql,
            Stream.of(names)
                .map(name -> TextEdit.spelling(name, Span.of(sql, dialect)))
                .collect(joining(", ")),
            List.of(),
            dialect);
  }

  /** Returns the wanted columns of some rows that the statement has returned. */
  DurocResultSet select(Meta.Signature signature, List<Object> rows) throws SQLException {
    if (positions.stream()
        .anyMatch(position -> position < 1 || position > signature.columns.size())) {
      throw SqlExceptions.of(
          "22023", "the table has no column at one of the positions " + positions);
    }
    return DurocResultSet.of(
        null,
        new Meta.Signature(
            Streams.mapWithIndex(
                    wanted(signature.columns).stream(),
                    (column, i) ->
                        ColumnMetaData.fromProto(
                            requireNonNull(column).toProto().toBuilder()
                                .setOrdinal((int) i)
                                .build()))
                .toList(),
            sql,
            List.of(),
            Map.of(),
            signature.cursorFactory,
            signature.statementType),
        Meta.Frame.create(
            0, /* done= */ true, Lists.transform(rows, row -> wanted((List<?>) row))));
  }

  private <T> List<T> wanted(List<T> all) {
    return positions.isEmpty()
        ? all
        : Lists.transform(positions, position -> all.get(position - 1));
  }

  /** JDBC requires the request to be ignored for anything but one INSERT. */
  private static KeyRequest returning(
      String sql, String columns, List<Integer> positions, Dialect dialect) {
    // SET may have changed the session's dialect.
    return Stream.concat(Stream.of(dialect), Stream.of(Dialect.values()))
        .flatMap(each -> parse(sql, each).stream())
        .findFirst()
        .map(parsed -> returning(sql, parsed, columns, positions))
        .orElse(none(sql));
  }

  private static Optional<ParsedStatement> parse(String sql, Dialect dialect) {
    try {
      Span text = Span.of(sql, dialect);
      List<SqlToken> tokens =
          SqlLexer.tokenize(text).stream()
              .filter(
                  token ->
                      token.type() != SqlToken.Type.COMMENT
                          && token.type() != SqlToken.Type.END
                          && !token.is(";"))
              .toList();
      return tokens.isEmpty()
          ? Optional.empty()
          : Optional.of(SqlParser.statement(tokens.get(0).span().to(Util.last(tokens).span())));
    } catch (DurocException reportedWhenRun) {
      return Optional.empty();
    }
  }

  private static KeyRequest returning(
      String sql, ParsedStatement parsed, String columns, List<Integer> positions) {
    SqlStatement.DmlClauses clauses =
        parsed.statement() instanceof SqlStatement.InsertValues insert
            ? insert.clauses()
            : parsed.statement() instanceof SqlStatement.InsertQuery insert
                ? insert.clauses()
                : null;
    if (clauses == null) {
      return none(sql);
    }
    return clauses.returning().isEmpty()
        ? new KeyRequest(
            sql.substring(0, parsed.span().end()) + " RETURNING " + columns,
            /* returnsKeys= */ true,
            positions)
        : new KeyRequest(sql, /* returnsKeys= */ true, List.of());
  }
}
