package dev.duroc.translate.sql.scalar;

import static dev.duroc.builtin.template.TargetDialect.BIGQUERY;
import static java.util.Objects.requireNonNullElse;

import dev.duroc.builtin.template.SqlTemplate;
import dev.duroc.builtin.template.SqlTemplates;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.translate.sql.query.Expr;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Translates SPRINTF to a concatenation of its literal text and formatted values. */
record SprintfTranslator(ExprBuilder sql) {
  private static final Pattern PIECE =
      Pattern.compile("%([-0]?)([1-9]\\d{0,3})?(?:\\.(\\d))?([sdf])|%.?|[^%]+");
  private static final int DEFAULT_PLACES = 6;

  Expr format(List<Expr> arguments) {
    Deque<Expr> values = new ArrayDeque<>(arguments.subList(1, arguments.size()));
    List<Expr> pieces = new ArrayList<>();
    for (MatchResult piece :
        PIECE
            .matcher((String) ExprBuilder.constant(arguments.get(0), "a format"))
            .results()
            .toList()) {
      if (piece.group(4) != null && !values.isEmpty()) {
        pieces.add(padded(piece, text(piece, values.remove())));
      } else if (!piece.group().startsWith("%") || piece.group().equals("%%")) {
        pieces.add(Expr.text(piece.group().replace("%%", "%")));
      } else {
        throw TranslationErrors.of("`" + piece.group() + "` in this format").toException();
      }
    }
    if (!values.isEmpty()) {
      throw TranslationErrors.of("a format that leaves out some of its values").toException();
    }
    return pieces.isEmpty() ? Expr.text("") : sql.concat(pieces);
  }

  private Expr text(MatchResult conversion, Expr value) {
    String precision = conversion.group(3);
    if (conversion.group(4).equals("f")) {
      String places = requireNonNullElse(precision, Integer.toString(DEFAULT_PLACES));
      SqlTemplate fixed =
          SqlTemplate.of("CAST(CAST($0 AS DECIMAL(38, " + places + ")) AS {CHARARRAY})")
              .in("FORMAT('%." + places + "f', $0)", BIGQUERY);
      return sql.apply(TypeKind.CHARARRAY, fixed, value);
    }
    Expr text = new PigCastTranslator(sql).cast(value, TypeKind.CHARARRAY);
    return precision == null
        ? text
        : Expr.of(TypeKind.CHARARRAY, "SUBSTR($0, 1, " + precision + ")", text);
  }

  /**
   * Pads a value to its width. Needs guards, since SQL's padding truncates a string that is too
   * long and puts zeros before a sign.
   */
  private Expr padded(MatchResult conversion, Expr text) {
    if (conversion.group(2) == null) {
      return text;
    }
    int width = Integer.parseInt(conversion.group(2));
    String pad =
        switch (conversion.group(1)) {
          case "-" -> "ELSE RPAD($0, %d, ' ')".formatted(width);
          case "0" ->
              "WHEN $0 LIKE '-%%' THEN CONCAT('-', LPAD(SUBSTR($0, 2), %d, '0')) ELSE LPAD($0, %d, '0')"
                  .formatted(width - 1, width);
          default -> "ELSE LPAD($0, %d, ' ')".formatted(width);
        };
    return Expr.of(
        TypeKind.CHARARRAY,
        "CASE WHEN $1 >= " + width + " THEN $0 " + pad + " END",
        text,
        sql.apply(TypeKind.INT, SqlTemplates.LENGTH, text));
  }
}
