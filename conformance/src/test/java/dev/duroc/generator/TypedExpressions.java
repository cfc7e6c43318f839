package dev.duroc.generator;

import static com.google.common.collect.Comparators.min;
import static dev.duroc.generator.SqlGrammar.Precedence.PRIMARY;
import static dev.duroc.generator.SqlGrammar.Precedence.SIGN;

import com.google.common.base.CharMatcher;
import dev.duroc.generator.RandomStatements.Subexpression;
import dev.duroc.generator.SqlGrammar.Form;
import dev.duroc.generator.SqlGrammar.Precedence;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Random, well-typed SQL expressions, with only the parentheses that PostgreSQL needs. */
final class TypedExpressions {
  private static final Pattern CHOICE = Pattern.compile("«([^«»]*)»");
  private static final Pattern HOLE = Pattern.compile("\\$([a-z][a-z0-9]*(?:\\[])?)(\\?)?");

  /** The templates that start or end with an operator, which nothing on that side can split. */
  private static final Pattern PREFIX = Pattern.compile("(NOT|[-+~@]|\\|/) ");

  private static final Pattern POSTFIX = Pattern.compile("(NULL|TRUE|FALSE|UNKNOWN|\\))$");

  /** An expression, with the loosest operator that a neighbour on each side would compete with. */
  private record Expression(String sql, Precedence left, Precedence right) {
    static Expression primary(String sql) {
      return new Expression(sql, PRIMARY, PRIMARY);
    }
  }

  private final SqlGrammar grammar;
  private final RandomChoices random;
  private final List<SqlColumn> columns;
  private final List<Subexpression> made = new ArrayList<>();

  TypedExpressions(SqlGrammar grammar, RandomChoices random, List<SqlColumn> columns) {
    this.grammar = grammar;
    this.random = random;
    this.columns = columns;
  }

  /** An expression of a type, or of any type of a set, whose forms nest at most so deep. */
  String of(String types, int depth) {
    return expression(random.pick(grammar.members(types)), depth).sql();
  }

  /** The expressions that {@link #of} has given. */
  List<Subexpression> made() {
    return List.copyOf(made);
  }

  private Expression expression(String type, int depth) {
    int start = made.size();
    Form form = depth <= 0 ? null : random.pick(grammar.forms(type));
    Expression expression = form == null ? leaf(type) : fill(form, depth);
    List<Subexpression> operands = made.subList(start, made.size());
    boolean conditional = form != null && form.template().matches("«?(CASE|COALESCE).*");
    Subexpression whole = new Subexpression(expression.sql(), conditional, List.copyOf(operands));
    operands.clear();
    made.add(whole);
    return expression;
  }

  private Expression fill(Form form, int depth) {
    String template = instantiate(form);
    Precedence own = form.precedence();
    Precedence left = PREFIX.matcher(template).lookingAt() ? PRIMARY : own;
    Precedence right = POSTFIX.matcher(template).find() ? PRIMARY : own;
    StringBuilder sql = new StringBuilder();
    Matcher hole = HOLE.matcher(template);
    while (hole.find()) {
      Expression operand = operand(hole.group(1), hole.group(2) != null, depth);
      boolean first = hole.start() == 0;
      boolean last = hole.end() == template.length();
      if (own != PRIMARY && !isEnclosed(template.substring(0, hole.start()))) {
        boolean bindsLeft = first || operand.left().compareTo(own) > 0;
        boolean bindsRight =
            last
                || operand.right().compareTo(own) > 0
                || (first && operand.right() == own && own.isAssociative());
        if (!bindsLeft || !bindsRight) {
          operand = Expression.primary("(" + operand.sql() + ")");
        }
        left = first ? min(own, operand.left()) : left;
        right = last ? min(own, operand.right()) : right;
      }
      hole.appendReplacement(sql, Matcher.quoteReplacement(operand.sql()));
    }
    return new Expression(hole.appendTail(sql).toString(), left, right);
  }

  /** Chooses the form's type variable, and one of each list of alternatives. */
  private String instantiate(Form form) {
    String template = form.template();
    if (!form.variable().isEmpty()) {
      String type = random.pick(form.variable());
      template = template.replace("$T", "$" + type).replace("%T", type);
    }
    return CHOICE
        .matcher(template)
        .replaceAll(
            choice ->
                Matcher.quoteReplacement(
                    random.pick(SqlGrammar.ALTERNATIVES.splitToList(choice.group(1)))));
  }

  private static boolean isEnclosed(String before) {
    return CharMatcher.anyOf("([").countIn(before) > CharMatcher.anyOf(")]").countIn(before);
  }

  private Expression operand(String name, boolean mayBeUntyped, int depth) {
    if (!grammar.words(name).isEmpty()) {
      return Expression.primary(random.pick(grammar.words(name)));
    }
    String type = random.pick(grammar.members(name));
    if (mayBeUntyped && random.percent(20)) {
      return Expression.primary(random.percent(10) ? "NULL" : quote(value(type)));
    }
    return expression(type, random.percent(35) ? 0 : depth - 1);
  }

  private Expression leaf(String type) {
    List<SqlColumn> fitting = columns.stream().filter(c -> c.type().equals(type)).toList();
    if (!fitting.isEmpty() && random.percent(65)) {
      return Expression.primary(random.pick(fitting).sql());
    }
    if (random.percent(3)) {
      return Expression.primary("NULL::" + type);
    }
    String value = value(type);
    if (type.equals(typeOfBare(value)) && random.percent(80)) {
      return new Expression(value, PRIMARY, value.startsWith("-") ? SIGN : PRIMARY);
    }
    String quoted = quote(value);
    return Expression.primary(
        random.either(
            quoted + "::" + type,
            "CAST(" + quoted + " AS " + type + ")",
            type.endsWith("[]") ? quoted + "::" + type : type + " " + quoted));
  }

  private String value(String type) {
    String value = random.pick(grammar.values(type));
    if (!value.startsWith("!")) {
      return value;
    }
    return random.percent(30) ? value.substring(1) : value(type);
  }

  /** The type that a value has if it is written without quotes. */
  private static String typeOfBare(String value) {
    if (value.matches("-?\\d+")) {
      int bits = new BigInteger(value).bitLength();
      return bits < 32 ? "int4" : bits < 64 ? "int8" : "numeric";
    }
    if (value.matches("-?\\d*\\.?\\d+(e-?\\d+)?")) {
      return "numeric";
    }
    return value.matches("true|false") ? "bool" : "unknown";
  }

  static String quote(String value) {
    return "'" + value.replace("'", "''") + "'";
  }
}
