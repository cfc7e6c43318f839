package dev.duroc.translate.script;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Dialect;
import dev.duroc.sqllexer.SqlLexer;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.SqlParser;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * The variables and functions that are in scope, and the text of SQL with their values in their
 * places.
 */
final class Bindings {
  /**
   * The most characters that one statement may take to expand, since each use of a value copies it.
   */
  private static final int MAX_LENGTH = 1 << 20;

  private static final Pattern VOLATILE = Pattern.compile("(?i)\\b(RAND|NEWID|UUID)\\s*\\(");
  private static final Pattern QUERY = Pattern.compile("(?i)\\bSELECT\\b");

  /**
   * A variable.
   *
   * @param type empty if the variable takes that of its value
   * @param value null if it is not known
   */
  private record Variable(String type, @Nullable String value, boolean isNull) {}

  private final Map<String, Variable> variables;
  private final Map<String, InlineFunction> functions;
  private final AtomicInteger written;

  Bindings() {
    this(new HashMap<>(), new HashMap<>(), new AtomicInteger());
  }

  private Bindings(
      Map<String, Variable> variables,
      Map<String, InlineFunction> functions,
      AtomicInteger written) {
    this.variables = variables;
    this.functions = functions;
    this.written = written;
  }

  Bindings copy() {
    return new Bindings(new HashMap<>(variables), functions, written);
  }

  /** The scope of a function's body, which has no variables and cannot call that function. */
  Bindings inside(String function) {
    Map<String, InlineFunction> others = new HashMap<>(functions);
    others.remove(function);
    return new Bindings(new HashMap<>(), others, written);
  }

  Map<String, InlineFunction> functions() {
    return functions;
  }

  void beginStatement() {
    written.set(0);
  }

  /** Carries out an assignment, and returns whether the variable's value is then known. */
  boolean assign(VariableAssignment assignment) {
    Variable old = variables.getOrDefault(assignment.name(), new Variable("", null, false));
    String type = assignment.type().isEmpty() ? old.type() : TokenLists.text(assignment.type());
    if (assignment.kind() == VariableAssignment.Kind.OF_EACH_ROW) {
      return append(assignment, old);
    } else if (assignment.kind() == VariableAssignment.Kind.IF_THERE_IS_A_ROW && !old.isNull()) {
      forget(assignment.name());
      return false;
    }
    return bind(
        assignment.name(),
        type,
        assignment.value().isEmpty() ? "NULL" : expression(assignment.value()));
  }

  /**
   * Appends a text for each row of a query, in no set order. A NULL among them makes the whole
   * NULL.
   */
  private boolean append(VariableAssignment assignment, Variable old) {
    if (old.value() == null || !old.type().matches("(?i)N?VARCHAR ?\\(.*")) {
      forget(assignment.name());
      return false;
    }
    int from = TokenLists.indexOf(assignment.value(), "FROM");
    return bind(
        assignment.name(),
        old.type(),
        (old.value().equals("''") ? "" : old.value() + " + ")
            + "(SELECT CASE WHEN COUNT(part) = COUNT(*) THEN COALESCE(STRING_AGG(part, ''), '') END FROM (SELECT "
            + expression(assignment.value().subList(0, from))
            + " AS part "
            + expression(Util.skip(assignment.value(), from))
            + ") AS parts)");
  }

  /** Gives a variable a value, unless each use of it would draw another. */
  @CanIgnoreReturnValue
  boolean bind(String name, String type, String value) {
    boolean known = !VOLATILE.matcher(value).find();
    variables.put(
        name,
        new Variable(type, known ? converted(value, type) : null, value.equalsIgnoreCase("NULL")));
    return known;
  }

  /** Gives a variable a value that has been written out. It keeps its type. */
  void set(String name, String value) {
    bind(name, variables.getOrDefault(name, new Variable("", null, false)).type(), value);
  }

  /** The value of a variable that is known. */
  String valueOf(String name) {
    return requireNonNull(requireNonNull(variables.get(name)).value());
  }

  /** Whether an expression is a variable that has yet to be given a value. */
  boolean isNull(List<SqlToken> expression) {
    Variable variable = variables.get(TokenLists.text(expression).toLowerCase(Locale.ROOT));
    return variable != null && variable.isNull();
  }

  void bindTable(String name, String table) {
    variables.put(name, new Variable("", table, false));
  }

  void forget(String name) {
    variables.computeIfPresent(name, (unused, old) -> new Variable(old.type(), null, false));
  }

  /** Forgets the values that were read from tables, and whose text passes a test. */
  void forgetQueries(Predicate<String> isOutdated) {
    variables.replaceAll(
        (name, old) ->
            old.value() != null && hasQuery(old.value()) && isOutdated.test(old.value())
                ? new Variable(old.type(), null, false)
                : old);
  }

  static boolean hasQuery(String sql) {
    return QUERY.matcher(sql).find();
  }

  /** An expression as a value of a type, in a form that can be any operand. */
  static String converted(String value, String type) {
    if (type.matches("(?is)ENUM ?\\(.*")) {
      return asMember(value, type);
    }
    Matcher text = Pattern.compile("(?i)N?VARCHAR ?\\((\\d{1,9}|MAX)\\)").matcher(type);
    boolean fits =
        value.matches("\\d{1,9}")
            ? type.matches("(?i)(INT(EGER)?)?")
            : value.matches("'[^'\\\\]*'")
                && (type.isEmpty()
                    || (text.matches()
                        && value.length() - 2
                            <= requireNonNullElse(Ints.tryParse(text.group(1)), MAX_LENGTH)));
    // A declaration without a length has one character, where CAST has 30.
    return fits
        ? value
        : type.isEmpty()
            ? "(" + value + ")"
            : "CAST(" + value + " AS " + type + (type.matches("(?i)N?(VAR)?CHAR") ? "(1))" : ")");
  }

  /** The member of an ENUM that a value names, in the member's own spelling. */
  private static String asMember(String value, String type) {
    return SqlLexer.tokenize(Span.of(type, Dialect.MYSQL)).stream()
        .filter(token -> token.type() == SqlToken.Type.STRING)
        .map(member -> " WHEN " + member.text() + " THEN " + member.text())
        .collect(joining("", "(CASE (" + value + ")", " END)"));
  }

  /** The text of an expression or a query, on one line. */
  String expression(List<SqlToken> tokens) {
    String text = expand(tokens, i -> TokenLists.touchesPrevious(tokens, i) ? "" : " ");
    tokens.stream().findFirst().ifPresent(first -> count(text, first.span()));
    return TokenLists.is(tokens, 0, "SELECT", "WITH") ? "(" + text + ")" : text;
  }

  /** The text of a statement, with its own lines and comments. */
  String statement(List<SqlToken> tokens) {
    return expand(
        tokens,
        i ->
            tokens
                .get(i)
                .span()
                .source()
                .span(tokens.get(i - 1).span().end(), tokens.get(i).span().start())
                .text());
  }

  private String expand(List<SqlToken> tokens, IntFunction<String> gapBefore) {
    StringBuilder text = new StringBuilder();
    for (int at = 0, end; at < tokens.size(); at = end) {
      int name =
          TokenLists.is(tokens, at, "dbo") && TokenLists.is(tokens, at + 1, ".") ? at + 2 : at;
      boolean isCall =
          TokenLists.is(tokens, name + 1, "(")
              && functions.containsKey(TokenLists.name(tokens, name));
      end =
          isCall
              ? Math.min(TokenLists.closing(tokens, name + 1) + 1, tokens.size())
              : at + Math.max(1, TokenLists.nameLength(tokens, at));
      Optional<String> value =
          TokenLists.is(tokens, at - 1, ".")
              ? Optional.empty()
              : isCall ? call(tokens, at, name, end) : variable(tokens, at, end);
      end = value.isEmpty() && isCall ? at + 1 : end;
      Span replaced = tokens.get(at).span().to(tokens.get(end - 1).span());
      String part = value.orElse(replaced.text());
      value.ifPresent(unused -> count(part, replaced));
      text.append(at == 0 ? "" : gapBefore.apply(at)).append(part);
      // Later lines keep their numbers.
      IntStream.range(at + 1, end)
          .mapToObj(gapBefore)
          .forEach(gap -> text.append(CharMatcher.is('\n').retainFrom(gap)));
    }
    return text.toString();
  }

  private void count(String text, Span where) {
    if (written.addAndGet(text.length()) > MAX_LENGTH) {
      throw Diagnostic.error(
              ErrorCode.LIMIT_EXCEEDED,
              "this is too long with its variables and functions written out")
          .at(where)
          .toException();
    }
  }

  private Optional<String> call(List<SqlToken> tokens, int start, int name, int end) {
    InlineFunction function = requireNonNull(functions.get(TokenLists.name(tokens, name)));
    // SQL Server takes a scalar function without its schema for one of its own.
    if (!tokens.get(end - 1).is(")")
        || (start == name
            && !function.isTable()
            && tokens.get(name).span().dialect() == Dialect.SQLSERVER)) {
      return Optional.empty();
    }
    boolean hasAlias =
        end < tokens.size() && (tokens.get(end).is("AS") || isPlainName(tokens.get(end)));
    return function
        .call(
            Lists.transform(
                TokenLists.split(tokens.subList(name + 2, end - 1)),
                argument -> function.hasQuery() ? qualified(argument, tokens, start) : argument),
            this)
        .map(
            value ->
                function.isTable() && !hasAlias ? value + " AS " + tokens.get(name).text() : value);
  }

  /** An argument that is a bare column of a query on one table, with the name of that table. */
  private List<SqlToken> qualified(List<SqlToken> argument, List<SqlToken> query, int position) {
    int from = TokenLists.indexOf(query, "FROM");
    int later = TokenLists.indexOf(query, "GROUP", "HAVING", "ORDER", "LIMIT");
    List<SqlToken> table =
        query.subList(
            Math.min(from + 1, later),
            Math.max(
                Math.min(from + 1, later), Math.min(later, TokenLists.indexOf(query, "WHERE"))));
    if (argument.size() != 1
        || !isPlainName(argument.get(0))
        || variables.containsKey(TokenLists.name(argument, 0))
        || position > later
        || !query.get(0).is("SELECT")
        || query.stream().filter(token -> token.is("SELECT")).count() > 1
        || table.isEmpty()
        || !table.stream().allMatch(token -> token.is("AS", ".") || isPlainName(token))) {
      return argument;
    }
    return SqlLexer.tokenize(
        Span.of(
            Util.last(table).text() + "." + argument.get(0).text(),
            argument.get(0).span().dialect()));
  }

  private static boolean isPlainName(SqlToken token) {
    return token.type() == SqlToken.Type.QUOTED_NAME
        || (token.isName() && SqlParser.quoteIfNeeded(token.text()).equals(token.text()));
  }

  private Optional<String> variable(List<SqlToken> tokens, int start, int end) {
    Variable variable = variables.get(TokenLists.name(tokens, start));
    if (variable == null
        || (end == start + 1
            && (TokenLists.is(tokens, end, "(", ".")
                || TokenLists.is(tokens, start - 1, "AS", "FROM", "JOIN")))) {
      return Optional.empty();
    }
    // After ORDER BY or GROUP BY, a bare number would be the position of a column.
    boolean mayBeKey =
        TokenLists.is(tokens, start - 1, "BY", ",")
            && tokens.subList(0, start).stream().anyMatch(token -> token.is("BY"));
    return Optional.ofNullable(variable.value())
        .map(value -> mayBeKey && value.matches("\\d+") ? "(" + value + " + 0)" : value);
  }
}
