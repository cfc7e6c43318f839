package dev.duroc.sql.macro;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.Preconditions;
import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import dev.duroc.diagnostic.Source;
import dev.duroc.sqllexer.Quoting;
import dev.duroc.sqlparser.SqlParser;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * One overload of a dialect's function, with its definition. Both are parsed when they are first
 * used.
 */
public final class SqlMacro {
  private static final Pattern PARAMETER =
      Pattern.compile("(\\w+)(?::(\\w+)|:'(.*)'|:<(.*)>|:/(.*)/)?(?: (\\w+))?(\\.\\.\\.)?");

  private final String name;
  private final Supplier<List<Parameter>> parameters;
  private final Supplier<SqlNode> body;

  /**
   * A parameter. {@code common.macros} explains its parts.
   *
   * @param spelling the test of how its argument is written
   * @param isWord whether that test takes a bare word
   * @param conversion the macro that its argument is passed through
   */
  record Parameter(
      String name,
      @Nullable Guard guard,
      Predicate<SqlNode> spelling,
      boolean isWord,
      @Nullable String conversion,
      boolean variadic) {}

  SqlMacro(String name, String parameterList, @Nullable String definition) {
    this.name = name;
    parameters =
        Suppliers.memoize(
            () ->
                Splitter.on(", ")
                    .omitEmptyStrings()
                    .splitToStream(parameterList)
                    .map(SqlMacro::parameter)
                    .toList());
    body =
        Suppliers.memoize(
            () ->
                SqlParser.expression(
                        new Source(name, definition == null ? sameCall() : definition).whole())
                    .newTree());
  }

  public String name() {
    return name;
  }

  /** The definition, which is shared and must not be changed. */
  public SqlNode body() {
    return body.get();
  }

  List<Parameter> parameters() {
    return parameters.get();
  }

  /** The parameter that takes an argument. */
  Parameter parameterOf(int argument) {
    return parameters().get(Math.min(argument, parameters().size() - 1));
  }

  boolean takes(int count) {
    int size = parameters().size();
    return count == size || (count > size && size > 0 && Util.last(parameters()).variadic());
  }

  boolean acceptsSpellings(List<SqlNode> arguments) {
    return takes(arguments.size())
        && IntStream.range(0, arguments.size())
            .allMatch(i -> parameterOf(i).spelling().test(arguments.get(i)));
  }

  boolean needsTypes() {
    return parameters().stream().anyMatch(parameter -> parameter.guard() != null);
  }

  boolean acceptsTypes(List<SqlNode> arguments, TypedScope scope) {
    return IntStream.range(0, arguments.size())
        .allMatch(
            i -> {
              Guard guard = parameterOf(i).guard();
              return guard == null || guard.accepts(arguments.get(i), scope);
            });
  }

  private String sameCall() {
    return Quoting.identifier(name)
        + parameters().stream().map(Parameter::name).collect(joining(", ", "(", ")"));
  }

  private static Parameter parameter(String text) {
    Matcher parts = PARAMETER.matcher(text);
    Preconditions.checkState(parts.matches(), "malformed parameter: %s", text);
    String conversion = parts.group(6);
    return new Parameter(
        parts.group(1),
        parts.group(2) == null ? null : Guard.valueOf(Ascii.toUpperCase(parts.group(2))),
        matching(parts.group(3), SqlCharStringLiteral.class::isInstance, Pattern.DOTALL)
            .and(
                matching(
                    parts.group(4),
                    node ->
                        node instanceof SqlIdentifier
                            || node instanceof SqlDataTypeSpec
                            || node instanceof SqlCharStringLiteral,
                    Pattern.CASE_INSENSITIVE))
            .and(matching(parts.group(5), SqlNumericLiteral.class::isInstance, 0)),
        parts.group(4) != null,
        conversion == null ? null : "_" + Ascii.toUpperCase(conversion),
        parts.group(7) != null);
  }

  private static Predicate<SqlNode> matching(
      @Nullable String regex, Predicate<SqlNode> kind, int flags) {
    if (regex == null) {
      return node -> true;
    }
    Pattern pattern = Pattern.compile(regex, flags);
    return kind.and(node -> pattern.matcher(spelling(node)).matches());
  }

  private static String spelling(SqlNode node) {
    return String.valueOf(
        node instanceof SqlLiteral literal
            ? literal.toValue()
            : node instanceof SqlDataTypeSpec type ? type.getTypeNameSpec() : node);
  }
}
