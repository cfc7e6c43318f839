package dev.duroc.translate.script;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Dialect;
import dev.duroc.sqllexer.SqlToken;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.Strings;

/**
 * Writes SQL Server's PIVOT as the GROUP BY that it stands for, and drops a view's CHECK OPTION.
 */
final class ClauseRewriter implements StatementRewriter {
  /** It only restricts changes through the view, none of which is translated. */
  private static final Pattern CHECK_OPTION =
      Pattern.compile(
          "(?i)\\bWITH\\s+((CASCADED|LOCAL)\\s+)?CHECK\\s+OPTION(\\s+CONSTRAINT\\s+\\w+)?\\z");

  private ClauseRewriter() {}

  static List<SqlFileSplitter.Piece> apply(List<SqlFileSplitter.Piece> pieces) {
    return pieces.stream()
            .anyMatch(piece -> Strings.CI.containsAny(piece.text().text(), "PIVOT", "OPTION"))
        ? new ClauseRewriter().rewriteAll(CommentedStatement.of(pieces))
        : pieces;
  }

  @Override
  public Rewritten rewrite(CommentedStatement statement) {
    if (statement.kind() != SqlFileSplitter.Kind.SQL) {
      return Rewritten.unchanged(statement);
    }
    List<SqlToken> code = statement.code();
    int pivot = Iterables.indexOf(code, token -> token.is("PIVOT"));
    String text =
        (pivot > 1 && statement.text().dialect() == Dialect.SQLSERVER
                ? grouped(statement.text(), code, pivot)
                : Optional.<String>empty())
            .orElse(statement.text().text());
    return new Rewritten(
        statement.kind(),
        statement.startsWith("CREATE\\s+(OR\\s+\\w+\\s+)?VIEW")
            ? CHECK_OPTION.matcher(text).replaceFirst(found -> lineBreaks(found.group()))
            : text);
  }

  /**
   * The statement without its PIVOT, if that is of a subquery or a WITH query that names all its
   * columns.
   */
  private static Optional<String> grouped(Span statement, List<SqlToken> code, int pivot) {
    int close = TokenLists.closing(code, pivot + 1);
    int start = pivot - 1;
    for (int depth = 0; start > 0 && !(depth == 0 && code.get(start - 1).is("FROM")); start--) {
      depth += code.get(start - 1).is(")") ? 1 : code.get(start - 1).is("(") ? -1 : 0;
    }
    if (start == 0 || !TokenLists.is(code, pivot + 1, "(") || close >= code.size()) {
      return Optional.empty();
    }
    List<SqlToken> clause = code.subList(pivot + 2, close);
    int key = TokenLists.indexOf(clause, "FOR");
    int in = TokenLists.indexOf(clause, "IN");
    List<SqlToken> columns = new ArrayList<>(columnsOf(code, start, pivot));
    if (key < 4
        || in < key + 2
        || !TokenLists.is(clause, in + 1, "(")
        || TokenLists.closing(clause, in + 1) != clause.size() - 1
        || !(key == 4 || (key == 6 && clause.get(3).is(".")))
        || !columns.removeIf(column -> isSameName(column, clause.get(key - 2)))
        || !(columns.removeIf(column -> isSameName(column, clause.get(in - 1)))
            || isSameName(clause.get(in - 1), clause.get(key - 2)))) {
      return Optional.empty();
    }
    List<String> keys = Lists.transform(columns, SqlToken::text);
    List<String> items = new ArrayList<>(keys);
    for (List<SqlToken> value : TokenLists.split(clause.subList(in + 2, clause.size() - 1))) {
      if (value.size() != 1 || !value.get(0).isName()) {
        return Optional.empty();
      }
      items.add(
          clause.get(0).text()
              + "(CASE WHEN "
              + clause.get(in - 1).text()
              + " = '"
              + value.get(0).unquoted().replace("'", "''")
              + "' THEN "
              + clause.get(key - 2).text()
              + " END) AS "
              + value.get(0).text());
    }
    String text = statement.source().text();
    Span replaced = code.get(pivot).span().to(code.get(close).span());
    return Optional.of(
        text.substring(statement.start(), code.get(start).span().start())
            + "(SELECT "
            + String.join(", ", items)
            + " FROM "
            + text.substring(code.get(start).span().start(), replaced.start())
            + (keys.isEmpty() ? "" : "GROUP BY " + String.join(", ", keys))
            + ")"
            + lineBreaks(replaced.text())
            + text.substring(replaced.end(), statement.end()));
  }

  /**
   * The names of the columns of the table from {@code start} to {@code end}, or none if they are
   * not all written.
   */
  private static List<SqlToken> columnsOf(List<SqlToken> code, int start, int end) {
    boolean derived = code.get(start).is("(");
    int open =
        derived
            ? start
            : IntStream.range(1, start - 2)
                .filter(
                    i ->
                        code.get(i - 1).is("WITH", ",")
                            && isSameName(code.get(i), code.get(start))
                            && code.get(i + 1).is("AS")
                            && code.get(i + 2).is("("))
                .map(i -> i + 2)
                .findFirst()
                .orElse(-1);
    int alias = derived ? TokenLists.closing(code, start) + 1 : start + 1;
    if (open < 0
        || !TokenLists.is(code, open + 1, "SELECT")
        || end - alias > (TokenLists.is(code, alias, "AS") ? 2 : 1)) {
      return List.of();
    }
    List<SqlToken> select = Util.skip(code, open + 2);
    List<List<SqlToken>> items =
        TokenLists.split(select.subList(0, TokenLists.indexOf(select, "FROM")));
    return items.stream()
            .allMatch(
                item ->
                    !item.isEmpty()
                        && Util.last(item).isName()
                        && !Util.last(item).is("END")
                        && TokenLists.indexOf(item, "=") == item.size())
        ? Lists.transform(items, Util::last)
        : List.of();
  }

  private static boolean isSameName(SqlToken one, SqlToken other) {
    return one.isName() && one.unquoted().equalsIgnoreCase(other.unquoted());
  }

  private static String lineBreaks(String text) {
    return CharMatcher.is('\n').retainFrom(text);
  }
}
