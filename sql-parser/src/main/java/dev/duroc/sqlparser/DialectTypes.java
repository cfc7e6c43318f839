package dev.duroc.sqlparser;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.duroc.dialect.Dialect;
import dev.duroc.dialect.Feature;
import dev.duroc.sqlparser.tree.TypeSyntax;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.util.Util;

/** Respells a dialect's types as the default dialect's. */
final class DialectTypes {
  private DialectTypes() {}

  static TypeSyntax respell(TypeSyntax written) {
    Dialect dialect = written.span().source().dialect();
    if (dialect.has(Feature.TYPE_AFFINITY)) {
      return new TypeSyntax(
          written.span(), affinity(written.name()), List.of(), written.dimensions());
    }
    return dialect
        .type(written.name() + (written.sizes().size() == 2 ? "(p,s)" : ""))
        .or(() -> dialect.type(written.name()))
        .map(
            spelling -> {
              List<String> parts =
                  Splitter.on(CharMatcher.anyOf("(,)")).omitEmptyStrings().splitToList(spelling);
              boolean sized =
                  parts.get(0).matches("decimal|varchar|timestamp") && !written.sizes().isEmpty();
              return new TypeSyntax(
                  written.span(),
                  parts.get(0),
                  sized ? written.sizes() : Util.skip(parts),
                  written.dimensions());
            })
        .orElse(written);
  }

  /** SQLite keeps dates as the text that it is given, and booleans as integers. */
  private static String affinity(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    if (lower.matches(".*(int|bool).*")) {
      return "bigint";
    } else if (lower.matches(".*(char|clob|text|date|time|string).*")) {
      return "text";
    }
    return lower.contains("blob")
        ? "bytea"
        : lower.matches(".*(real|floa|doub).*") ? "double" : "numeric";
  }
}
