package dev.duroc.sql.validate;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Throwables;
import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.diagnostic.SpellingSuggester;
import dev.duroc.sqllexer.Quoting;
import dev.duroc.sqlparser.SqlParser;
import dev.duroc.sqlparser.tree.ClauseSpans;
import dev.duroc.sqlparser.tree.ParsedSql;
import dev.duroc.sqltype.SqlType;
import dev.duroc.sqltype.TypeNames;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.BasicSqlType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Translates Calcite's validation errors into user-facing diagnostics, with a cause and a fix. */
public final class ValidationErrors {
  private static final int MAX_NAMES_LISTED = 12;

  private static final String CAST_HINT = "convert a value with `CAST(x AS type)`";
  private static final Map<String, String> SYNONYMS =
      Map.of(
          "AVERAGE", "AVG", "MEAN", "AVG", "TOTAL", "SUM", "MAXIMUM", "MAX", "MINIMUM", "MIN",
          "SIZE", "LENGTH");

  private final RelationResolver tables;
  private final ParsedSql parsed;

  private record Rule(String pattern, Function<ValidationFailure, Diagnostic> explanation) {}

  ValidationErrors(RelationResolver tables, ParsedSql parsed) {
    this.tables = tables;
    this.parsed = parsed;
  }

  Diagnostic explain(CalciteException error, @Nullable SqlSelect select, List<String> aliases) {
    Span span =
        parsed.span(
            error instanceof CalciteContextException at
                ? new SqlParserPos(
                    at.getPosLine(), at.getPosColumn(), at.getEndPosLine(), at.getEndPosColumn())
                : null);
    String message = Objects.toString(Throwables.getRootCause(error).getMessage(), "");
    ClauseSpans clauses = parsed.index().clausesFrom(select == null ? span : parsed.span(select));
    for (Rule rule : rules()) {
      Matcher parts = Pattern.compile(rule.pattern(), Pattern.DOTALL).matcher(message);
      if (parts.lookingAt()) {
        return rule.explanation()
            .apply(new ValidationFailure(parts, span, clauses, aliases))
            .orAt(span);
      }
    }
    String summary = message.lines().findFirst().orElse("").replaceFirst("\\. .*", "");
    return Diagnostic.error(ErrorCode.INVALID_STATEMENT, summary).at(span);
  }

  private List<Rule> rules() {
    return List.of(
        new Rule("Object '(.*?)' not found", m -> tables.unknown(m.part(1))),
        new Rule("Table '(.*?)' not found", ValidationErrors::unknownAlias),
        new Rule("Column '(.*?)' not found", m -> unknownColumn(m, m.part(1))),
        new Rule("Unknown identifier '(.*)'", m -> unknownName(m.part(1))),
        new Rule("Column '(.*)' is ambiguous", this::ambiguous),
        new Rule("Expression '(.*)' is not being grouped", GroupingErrors::ungrouped),
        new Rule(
            "Aggregate expression is illegal in (.*) clause", GroupingErrors::misplacedAggregate),
        new Rule("Aggregate expressions cannot be nested", m -> GroupingErrors.nestedAggregate()),
        new Rule("No match found for function signature (.*?)\\(", m -> unknownFunction(m.part(1))),
        new Rule(
            "Invalid number of arguments to function '(.*)'. Was expecting (\\d+)",
            ValidationErrors::argumentCount),
        new Rule(
            "Cannot apply '(.*?)' to arguments of type '(.*?)'\\. Supp",
            ValidationErrors::operandTypes),
        new Rule(
            "Cast function cannot convert value of type (\\w+).* to type (VARBINARY\\(\\d+|\\w+)",
            ValidationErrors::noSuchCast),
        new Rule("Illegal mixing of types in CASE", m -> mixedTypes("the results of CASE")),
        new Rule(
            "Type mismatch in column (\\d+) of (.*)",
            m -> mixedTypes("the values in column " + m.part(1) + " of " + m.part(2))),
        new Rule(
            "Values (passed to IN operator|in expression list) must",
            ValidationErrors::mixedCandidates),
        new Rule("Column count mismatch in (.*)", m -> columnCount(m.part(1))),
        new Rule("(.*) clause must be a condition", m -> notACondition(m.part(1))),
        new Rule("Duplicate relation name '(.*)' in FROM", m -> repeatedTable(m.part(1))),
        new Rule("OVER clause is necessary", GroupingErrors::noWindow),
        new Rule(
            "Windowed aggregate expression is illegal in (.*) clause",
            GroupingErrors::misplacedWindow),
        new Rule(
            "Argument to function 'NTILE' must (not be NULL|be a literal)",
            m ->
                Diagnostic.unsupported("anything but an integer as the argument of NTILE")
                    .fix("write one in digits, as in `NTILE(4)`")),
        new Rule("Ordinal out of range", ValidationErrors::ordinal),
        new Rule("Expression '.*' is not in the select clause", GroupingErrors::distinctOrder));
  }

  public static Diagnostic unknownTable(String name, List<String> known) {
    return Diagnostic.error(ErrorCode.UNKNOWN_RELATION, "no table named `" + name + "`")
        .because(
            known.isEmpty() ? "the data directory has no tables" : "the tables are " + list(known))
        .fix(
            SpellingSuggester.suggest(
                name, known, "put `" + name.replace('.', '/') + ".csv` in the data directory"));
  }

  private static Diagnostic unknownAlias(ValidationFailure failure) {
    String name = failure.part(1);
    Diagnostic error =
        Diagnostic.error(ErrorCode.UNKNOWN_RELATION, "no table named `" + name + "` in FROM");
    for (String alias : failure.aliases()) {
      if (failure.clauseContains(ClauseSpans.Clause.FROM, name, alias)
          || failure.clauseContains(ClauseSpans.Clause.FROM, name, "AS", alias)) {
        return error
            .because("its alias `" + alias + "` replaces its name in this query")
            .fix("write `" + alias + "`");
      }
    }
    return error
        .because(
            failure.aliases().isEmpty()
                ? "there is no FROM"
                : "FROM has " + list(failure.aliases()))
        .fix(
            SpellingSuggester.suggest(
                name, failure.aliases(), "add it to FROM, or use the alias that it has there"));
  }

  private Diagnostic unknownColumn(ValidationFailure failure, String name) {
    Diagnostic error = Diagnostic.error(ErrorCode.UNKNOWN_FIELD, "no column named `" + name + "`");
    List<String> columns =
        tables.resolvedRowTypes().values().stream()
            .flatMap(row -> row.getFieldNames().stream())
            .distinct()
            .toList();
    Optional<String> suggestion =
        SpellingSuggester.closest(name, columns).filter(other -> !other.equalsIgnoreCase(name));
    if (failure.span().text().startsWith("\"") && suggestion.isEmpty()) {
      return error
          .because("double quotes name a column")
          .fix("for text, write `" + Quoting.literal(name) + "`");
    }
    Optional<String> definition = failure.definitionOf(name);
    if (definition.isPresent()) {
      return error
          .because("SELECT defines that name only after this is evaluated")
          .fix("repeat the expression here: `(" + definition.get() + ")`");
    } else if (failure.aliases().isEmpty() && columns.isEmpty()) {
      return error
          .because("this SELECT has no FROM")
          .fix("add FROM and the table that has it; for text, write `'" + name + "'`");
    } else if (failure.clauseContains(ClauseSpans.Clause.FROM, "(", "SELECT")
        && suggestion.isEmpty()) {
      return error
          .because("a subquery in FROM has only the columns that it selects")
          .fix(
              "select it there, or name a column there with `AS "
                  + SqlParser.quoteIfNeeded(name)
                  + "`");
    }
    if (tables.resolvedRowTypes().size() == 1 && !containsName(columns, name)) {
      error =
          error.because(
              "`"
                  + tables.resolvedRowTypes().keySet().iterator().next()
                  + "` has "
                  + list(columns));
    }
    return error.fix(
        suggestion
            .map(other -> "did you mean `" + SqlParser.quoteIfNeeded(other) + "`?")
            .orElse("use a column of a table in FROM; for text, write `'" + name + "'`"));
  }

  private Diagnostic ambiguous(ValidationFailure failure) {
    String name = failure.part(1);
    String choices =
        failure.aliases().stream()
            .map(alias -> "`" + alias + "." + name + "`")
            .collect(joining(" or "));
    return Diagnostic.error(
            ErrorCode.AMBIGUOUS_FIELD, "`" + name + "` could mean more than one column")
        .fix(
            failure.aliases().size() == 2
                ? "write " + choices
                : "put its table's name before it, or rename one with AS");
  }

  private static Diagnostic unknownName(String name) {
    if (name.equals("*")) {
      return Diagnostic.error(ErrorCode.UNKNOWN_FIELD, "`*` cannot be used as a single value")
          .because("of the functions, only COUNT takes it")
          .fix("name a column");
    }
    return Diagnostic.error(ErrorCode.UNKNOWN_FIELD, "`" + name + "` names nothing here");
  }

  private static Diagnostic unknownFunction(String name) {
    return Diagnostic.error(
            ErrorCode.UNKNOWN_FUNCTION,
            "no function named `"
                + name
                + "`"
                + (OperatorTable.hasFunction(name) ? " takes these arguments" : ""))
        .fix(
            SpellingSuggester.suggest(
                SYNONYMS.getOrDefault(name.toUpperCase(Locale.ROOT), name),
                OperatorTable.names(),
                "docs/functions.md lists the functions"));
  }

  private static Diagnostic argumentCount(ValidationFailure failure) {
    String count = failure.part(2) + (failure.part(2).equals("1") ? " argument" : " arguments");
    return Diagnostic.error(ErrorCode.TYPE_MISMATCH, failure.part(1) + " takes " + count);
  }

  private static Diagnostic operandTypes(ValidationFailure failure) {
    List<String> types =
        Pattern.compile("<(VARBINARY\\(\\d+|[A-Z]+)")
            .matcher(failure.part(2))
            .results()
            .map(type -> typeName(type.group(1)))
            .toList();
    if (failure.part(1).equals("$SCALAR_QUERY")) {
      return Diagnostic.error(
              ErrorCode.TYPE_MISMATCH, "a subquery used as a value must select one column")
          .fix("keep one, or JOIN with the subquery to use several");
    }
    return Diagnostic.error(
            ErrorCode.TYPE_MISMATCH,
            "`" + failure.part(1) + "` cannot take " + String.join(" and ", types))
        .fix(
            switch (failure.part(1)) {
              case "AND", "OR" -> "make each side a complete condition, as in `x = 1 OR x = 2`";
              case "<", "<=", ">", ">=" ->
                  types.contains("boolean")
                      ? "comparisons cannot be chained: write two, with AND between them"
                      : CAST_HINT;
              default -> CAST_HINT;
            });
  }

  private static Diagnostic noSuchCast(ValidationFailure failure) {
    return Diagnostic.error(
        ErrorCode.TYPE_MISMATCH,
        "cannot cast " + typeName(failure.part(1)) + " to " + typeName(failure.part(2)));
  }

  private static Diagnostic mixedTypes(String what) {
    return Diagnostic.error(ErrorCode.TYPE_MISMATCH, what + " have types that do not mix")
        .fix("convert them to one type with `CAST(x AS type)`");
  }

  private static Diagnostic mixedCandidates(ValidationFailure failure) {
    Diagnostic error = mixedTypes("the values of IN");
    return failure.span().text().matches("(?is).*\\bSELECT\\b.*[*,].*\\bFROM\\b.*")
        ? error.note("the subquery must select as many columns as there are values before IN")
        : error;
  }

  private static Diagnostic columnCount(String operator) {
    return Diagnostic.error(
            ErrorCode.TYPE_MISMATCH,
            "the sides of " + operator + " have different numbers of columns")
        .fix("select as many on each side; NULL can fill a gap");
  }

  private static Diagnostic notACondition(String clause) {
    return Diagnostic.error(
            ErrorCode.TYPE_MISMATCH, clause + " needs something that is true or false")
        .fix("compare the value with another, as in `x <> 0`");
  }

  private static Diagnostic repeatedTable(String name) {
    return Diagnostic.error(ErrorCode.DUPLICATE_NAME, "FROM has `" + name + "` twice")
        .fix("give each an alias of its own, as in `" + name + " AS other`");
  }

  private static Diagnostic ordinal(ValidationFailure failure) {
    return Diagnostic.error(
            ErrorCode.UNKNOWN_FIELD, "SELECT has no column number " + failure.span().text())
        .fix("count its columns from 1");
  }

  private static String typeName(String calciteName) {
    if (calciteName.startsWith("VARBINARY")) {
      String mark = StringUtils.substringAfter(calciteName, "(");
      return TypeNames.of(
          new BasicSqlType(
              DurocTypeSystem.INSTANCE,
              SqlTypeName.VARBINARY,
              mark.isEmpty() ? SqlType.UNLIMITED : Integer.parseInt(mark)));
    }
    return calciteName.endsWith("CHAR") ? "text" : calciteName.toLowerCase(Locale.ROOT);
  }

  private static boolean containsName(List<String> names, String name) {
    return names.stream().anyMatch(name::equalsIgnoreCase);
  }

  private static String list(List<String> names) {
    String first = names.stream().limit(MAX_NAMES_LISTED).collect(joining(", "));
    return names.size() > MAX_NAMES_LISTED ? first + ", ..." : first;
  }
}
