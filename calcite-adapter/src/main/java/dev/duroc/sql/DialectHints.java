package dev.duroc.sql;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import dev.duroc.diagnostic.Cancellation;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Collation;
import dev.duroc.dialect.Dialect;
import dev.duroc.dialect.Feature;
import dev.duroc.sql.function.SourcePosition;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.sqllexer.SqlLexer;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.tree.TableSyntax;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Tells a user who gave no dialect that their SQL seems to be in one. */
public final class DialectHints {
  /** A longer statement is not read again in each dialect, which would delay its error. */
  private static final int MAX_LENGTH = 10_000;

  private static final ImmutableSet<ErrorCode> DEPEND_ON_DIALECT =
      Sets.immutableEnumSet(
          ErrorCode.SYNTAX,
          ErrorCode.UNSUPPORTED,
          ErrorCode.UNKNOWN_FIELD,
          ErrorCode.UNKNOWN_FUNCTION,
          ErrorCode.TYPE_MISMATCH,
          ErrorCode.GROUPING,
          ErrorCode.INVALID_STATEMENT);

  private record Mark(Dialect dialect, Span span) {}

  private DialectHints() {}

  /** Adds to an error the dialects in which its statement is valid, or whose marks it bears. */
  static DurocException explain(DurocException failure, Span text, Consumer<Span> reader) {
    Diagnostic error = failure.diagnostic();
    String fix = error.fix();
    if (!text.dialect().isDefault()
        || text.end() - text.start() > MAX_LENGTH
        || !DEPEND_ON_DIALECT.contains(error.code())
        || (error.code() == ErrorCode.UNKNOWN_FIELD
            && fix != null
            && fix.startsWith("did you mean")
            && mark(text).isEmpty())) {
      return failure;
    }
    Optional<Mark> mark = mark(text);
    List<Dialect> valid =
        Arrays.stream(Dialect.values())
            .filter(dialect -> !dialect.isDefault() && accepts(reader, text.in(dialect)))
            .toList();
    String hint;
    // What every other system lets pass is no sign of any one of them.
    if (!valid.isEmpty() && (valid.size() < Dialect.values().length - 1 || mark.isPresent())) {
      List<Dialect> likely =
          mark.map(Mark::dialect).filter(valid::contains).map(List::of).orElse(valid);
      hint =
          "if this is "
              + either(Lists.transform(likely, Dialect::toString))
              + ", add "
              + flags(likely);
    } else if (mark.isPresent() && error.code() == ErrorCode.SYNTAX) {
      hint =
          "`"
              + mark.get().span().text()
              + "` suggests "
              + mark.get().dialect()
              + ": for its SQL, add "
              + flags(List.of(mark.get().dialect()));
    } else {
      return failure;
    }
    return error.fix(fix == null ? hint : fix + "\n" + hint).toException();
  }

  private static String flags(List<Dialect> dialects) {
    return either(Lists.transform(dialects, dialect -> "`" + dialect.flag() + "`"))
        .replaceFirst("`", "`--dialect ");
  }

  private static String either(List<String> choices) {
    int last = choices.size() - 1;
    return (last == 0 ? "" : String.join(", ", choices.subList(0, last)) + " or ")
        + choices.get(last);
  }

  private static boolean accepts(Consumer<Span> reader, Span text) {
    try {
      reader.accept(text);
      return true;
    } catch (DurocException e) {
      Cancellation.check();
      return false;
    }
  }

  /** Warns of a query that bears a dialect's marks, if it could give other rows in that dialect. */
  public static Optional<Diagnostic> warning(PlannedQuery query) {
    if (!query.text().dialect().isDefault()) {
      return Optional.empty();
    }
    return mark(query.text())
        .flatMap(
            mark ->
                Streams.stream(Traverser.forGraph(RelNode::getInputs).breadthFirst(query.plan()))
                    .flatMap(node -> differences(node, mark.dialect(), query.text()))
                    .findFirst()
                    .map(difference -> misread(mark, difference)));
  }

  /** Warns of a column's collation that only another dialect has. */
  public static Optional<Diagnostic> warning(TableSyntax.Text collation) {
    Dialect written = collation.span().dialect();
    return Collation.ofColumn(collation.value(), written)
        .filter(named -> named != Collation.BINARY && !written.has(Feature.COLLATIONS))
        .map(
            named ->
                named == Collation.NOCASE
                    ? Dialect.SQLITE
                    : named == Collation.CI_AS ? Dialect.SQLSERVER : Dialect.MYSQL)
        .map(
            dialect ->
                misread(
                    new Mark(dialect, collation.span()),
                    "there text is compared without regard to case"));
  }

  private static Diagnostic misread(Mark mark, String difference) {
    return Diagnostic.warning(
            "this looks like " + mark.dialect() + ", but is read as " + mark.span().dialect())
        .at(mark.span())
        .because(difference)
        .fix("add " + flags(List.of(mark.dialect())) + " for " + mark.dialect() + "'s meaning");
  }

  private static Stream<String> differences(RelNode node, Dialect dialect, Span text) {
    if (node instanceof Sort sort
        && dialect.has(Feature.NULLS_SORT_LOW)
        && !text.text().matches("(?is).*\\bNULLS\\b.*")
        && sort.getCollation().getKeys().stream()
            .anyMatch(key -> RelNodes.fields(sort).get(key).getType().isNullable())) {
      return Stream.of("there NULL sorts below every value, and here above");
    }
    return RexTrees.find(node, part -> difference(part, dialect) != null).stream()
        .map(part -> requireNonNull(difference(part, dialect)));
  }

  private static @Nullable String difference(RexNode part, Dialect dialect) {
    if (!(part instanceof RexCall call)) {
      return part instanceof RexLiteral
              && dialect.has(Feature.EMPTY_STRING_IS_NULL)
              && "".equals(SqlCasts.constant(part))
          ? "there '' is NULL"
          : null;
    }
    String name = call.getOperator().getName();
    List<RexNode> operands = call.getOperands();
    if ((call.isA(SqlKind.BINARY_COMPARISON) || name.equals("LIKE"))
        && dialect.collation() != Collation.BINARY
        && operands.stream()
            .anyMatch(
                each ->
                    SqlCasts.constant(each) instanceof String value
                        && !Ascii.toUpperCase(value).equals(Ascii.toLowerCase(value)))) {
      return "there text is compared without regard to case";
    }
    return !dialect.differsIn(name) || SourcePosition.of(call).text().startsWith("{")
        ? null
        : switch (name) {
          case "/" ->
              SqlTypeUtil.isIntType(call.getType())
                  ? "there a quotient of integers keeps its fraction"
                  : null;
          case "ITEM" -> "there subscripts count from 0";
          case "SUBSTRING" ->
              SqlCasts.constant(operands.get(1)) instanceof Number start && start.longValue() < 1
                  ? "there a position below 1 has another meaning"
                  : null;
          default ->
              operands.stream().anyMatch(each -> each.getType().isNullable())
                  ? "there `" + name + "` gives another result for NULL"
                  : null;
        };
  }

  /** The first token that only some other dialect would have. */
  private static Optional<Mark> mark(Span text) {
    String all = text.source().text();
    SqlLexer lexer =
        new SqlLexer(
            all, text.start(), Math.min(text.end(), text.start() + MAX_LENGTH), text.dialect());
    while (lexer.next() != SqlToken.Type.END) {
      for (Dialect dialect : Dialect.values()) {
        Matcher mark =
            dialect
                .mark()
                .matcher(all)
                .region(lexer.start(), text.end())
                .useTransparentBounds(true);
        if (mark.lookingAt()) {
          return Optional.of(new Mark(dialect, text.source().span(mark.start(), mark.end())));
        }
      }
    }
    return Optional.empty();
  }
}
