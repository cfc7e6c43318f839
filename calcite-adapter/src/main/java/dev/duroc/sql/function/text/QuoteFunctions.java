package dev.duroc.sql.function.text;

import static dev.duroc.sql.function.base.Overload.Trait.ACCEPTS_NULLS;
import static dev.duroc.sql.function.base.Overload.Trait.MAY_BE_NULL;
import static dev.duroc.sql.function.base.Overload.Trait.NEVER_NULL;
import static dev.duroc.sql.function.base.Overload.Trait.VARIADIC;
import static dev.duroc.sql.function.base.TypeFamily.ANY_AS_TEXT;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;

import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.sqllexer.Quoting;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's FORMAT, and the quoting of values for use in SQL. */
public final class QuoteFunctions {
  private static final Pattern SPECIFIER =
      Pattern.compile("(?s)%(?:(\\d{1,9})\\$)?(-?)(\\d{0,9})(.?)");

  private QuoteFunctions() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(QuoteFunctions.class, FunctionCategory.TEXT);
    family
        .function(
            "FORMAT(template, value, ...)",
            "The template with a value for each %s, or quoted for each %L.")
        .implementedBy("format", List.of(TEXT), TEXT, ACCEPTS_NULLS, MAY_BE_NULL)
        .implementedBy(
            "format", List.of(TEXT, ANY_AS_TEXT), TEXT, VARIADIC, ACCEPTS_NULLS, MAY_BE_NULL)
        .example("FORMAT('%s in pen %s', 'Acorn', 1)", "Acorn in pen 1");
    family
        .function("QUOTE_LITERAL(text)", "The text quoted as a SQL literal.")
        .implementedBy("literal", List.of(ANY_AS_TEXT), TEXT)
        .example("QUOTE_LITERAL('it''s')", "'it''s'");
    family
        .function("QUOTE_NULLABLE(text)", "The text quoted as a SQL literal, or the word NULL.")
        .implementedBy("nullable", List.of(ANY_AS_TEXT), TEXT, ACCEPTS_NULLS, NEVER_NULL)
        .example("QUOTE_NULLABLE('pig')", "'pig'");
    return family;
  }

  public static @Nullable String format(@Nullable String template) {
    return format(template, new String[0]);
  }

  public static @Nullable String format(@Nullable String template, @Nullable String... values) {
    if (template == null) {
      return null;
    }
    StringBuilder result = new StringBuilder();
    Matcher specifier = SPECIFIER.matcher(template);
    for (int next = 0; specifier.find(); ) {
      String text = "%";
      if (!specifier.group().equals("%%")) {
        next = specifier.group(1) == null ? next + 1 : Integer.parseInt(specifier.group(1));
        if (next < 1 || next > values.length) {
          throw FunctionErrors.badArgument("FORMAT has no value for `" + specifier.group() + "`");
        }
        text = fill(specifier, values[next - 1]);
      }
      specifier.appendReplacement(result, Matcher.quoteReplacement(text));
    }
    return specifier.appendTail(result).toString();
  }

  private static String fill(Matcher specifier, @Nullable String value) {
    String text =
        switch (specifier.group(4)) {
          case "s" -> Objects.toString(value, "");
          case "L" -> nullable(value);
          default ->
              throw FunctionErrors.badArgument(
                  "FORMAT takes `%s`, `%L` and `%%`, not `" + specifier.group() + "`");
        };
    String padding =
        TextFunctions.spaces(Long.parseLong("0" + specifier.group(3)) - TextFunctions.length(text));
    return specifier.group(2).isEmpty() ? padding + text : text + padding;
  }

  public static String literal(String text) {
    return (text.contains("\\") ? "E" : "") + Quoting.literal(text.replace("\\", "\\\\"));
  }

  public static String nullable(@Nullable String text) {
    return text == null ? "NULL" : literal(text);
  }
}
