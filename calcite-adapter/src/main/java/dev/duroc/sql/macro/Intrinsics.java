package dev.duroc.sql.macro;

import com.google.common.base.Splitter;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.dialect.Dialect;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** The macros that are written in Java, because they look inside their arguments. */
final class Intrinsics {
  private Intrinsics() {}

  static Optional<SqlNode> expand(
      String name,
      List<SqlNode> arguments,
      SqlParserPos at,
      Dialect dialect,
      Function<SqlCall, SqlNode> desugarer) {
    return Optional.ofNullable(
        switch (name) {
          case "_AS" -> desugarer.apply(SqlStdOperatorTable.CAST.createCall(at, arguments));
          case "_TRY_AS" -> SqlLibraryOperators.TRY_CAST.createCall(at, arguments);
          case "_RESPELL" -> SqlLiteral.createCharString(respell(arguments, dialect), at);
          case "_WITHOUT" ->
              SqlLiteral.createCharString(
                  text(arguments.get(0)).replaceAll("(?s)" + text(arguments.get(1)), ""), at);
          case "_ROUND_TO_SCALE" ->
              new DeferredMacro(name, DeclaredScales::roundAsMySql).createCall(at, arguments);
          case "_CUT_QUOTIENT" ->
              new DeferredMacro("/", (call, scope) -> DeclaredScales.quotient("TRUNC", call, scope))
                  .createCall(at, arguments);
          case "_ROUNDED_QUOTIENT" ->
              new DeferredMacro("/", (call, scope) -> DeclaredScales.quotient("ROUND", call, scope))
                  .createCall(at, arguments);
          case "_QUOTIENT" ->
              new DeferredMacro(name, NumericAffinity::quotient).createCall(at, arguments);
          case "_DATE_TEMPLATE", "_INPUT_TEMPLATE" ->
              SqlLiteral.createCharString(
                  OracleTemplates.date(text(arguments.get(0)), name.startsWith("_INPUT")), at);
          case "_REFUSE" ->
              throw Diagnostic.unsupported(dialect + "'s " + text(arguments.get(0))).toException();
          default -> null;
        });
  }

  /**
   * Replaces the fields of a constant template, which a pattern finds, by a table of {@code
   * from→to}.
   */
  private static String respell(List<SqlNode> arguments, Dialect dialect) {
    Map<String, String> fields =
        Splitter.on("; ").withKeyValueSeparator('→').split(text(arguments.get(2)));
    return Pattern.compile(text(arguments.get(1)))
        .matcher(text(arguments.get(0)))
        .replaceAll(
            field -> {
              String spelling = fields.get(field.group());
              if (spelling == null) {
                throw Diagnostic.unsupported("`" + field.group() + "` in a template of " + dialect)
                    .toException();
              }
              return Matcher.quoteReplacement(spelling);
            });
  }

  private static String text(SqlNode literal) {
    return String.valueOf(((SqlLiteral) literal).toValue());
  }
}
