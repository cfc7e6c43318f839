package dev.duroc.sql.macro;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.SpellingSuggester;
import dev.duroc.dialect.Dialect;
import dev.duroc.sqltype.TypeNames;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Expands the calls in one query by its dialect's {@link MacroTable}. A call whose overload depends
 * on the types of its arguments becomes a {@link DeferredMacro}.
 */
public final class MacroExpander {
  /**
   * The clauses that may follow an aggregate's call, each of which is a call with that as its first
   * operand.
   */
  public static final ImmutableSet<SqlKind> DECORATIONS =
      Sets.immutableEnumSet(
          SqlKind.OVER,
          SqlKind.FILTER,
          SqlKind.WITHIN_GROUP,
          SqlKind.IGNORE_NULLS,
          SqlKind.RESPECT_NULLS);

  private final Dialect dialect;
  private final Function<SqlCall, SqlNode> desugarer;

  /** The desugarer is given each call of a macro's body, after its operands. */
  public MacroExpander(Dialect dialect, Function<SqlCall, SqlNode> desugarer) {
    this.dialect = dialect;
    this.desugarer = desugarer;
  }

  public boolean defines(String name) {
    return !dialect.isDefault() && !MacroTable.of(dialect).named(name).isEmpty();
  }

  /** Passes a value through one of the dialect's implicit conversions, if it has that one. */
  public SqlNode convert(String conversion, SqlNode value) {
    return defines(conversion)
        ? expand(conversion, List.of(value), value.getParserPosition(), desugarer)
        : value;
  }

  /**
   * Expands a call whose arguments have been desugared.
   *
   * @param calls finishes each call of the body itself, so that it can add clauses to aggregates
   */
  public SqlNode expand(
      String name, List<SqlNode> arguments, SqlParserPos at, Function<SqlCall, SqlNode> calls) {
    SqlMacro first =
        candidates(name, arguments).findFirst().orElseThrow(() -> noOverload(name, arguments));
    return first.needsTypes()
        ? new DeferredMacro(
                name,
                (call, scope) ->
                    expand(name, call.getOperandList(), call.getParserPosition(), scope))
            .createCall(at, arguments)
        : new Instantiation(first, arguments, at, calls).of(first.body());
  }

  /** Expands a call whose arguments have types. */
  public SqlNode expand(String name, List<SqlNode> arguments, SqlParserPos at, TypedScope scope) {
    SqlMacro macro =
        candidates(name, arguments)
            .filter(each -> each.acceptsTypes(arguments, scope))
            .findFirst()
            .orElseThrow(() -> wrongTypes(name, Lists.transform(arguments, scope::typeOf)));
    return new Instantiation(macro, arguments, at, desugarer).of(macro.body());
  }

  private Stream<SqlMacro> candidates(String name, List<SqlNode> arguments) {
    return MacroTable.of(dialect).named(name).stream()
        .filter(macro -> macro.acceptsSpellings(arguments));
  }

  private DurocException noOverload(String name, List<SqlNode> arguments) {
    MacroTable table = MacroTable.of(dialect);
    if (table.named(name).isEmpty()) {
      return (Character.isLetter(name.charAt(0))
              ? Diagnostic.error(
                      ErrorCode.UNKNOWN_FUNCTION,
                      "no function named `" + name + "` is supported for " + dialect)
                  .fix(
                      SpellingSuggester.suggest(
                          name, table.functions(), "docs/dialects.md lists the functions"))
              : Diagnostic.unsupported(dialect + "'s operator `" + name + "`"))
          .toException();
    }
    int count = arguments.size();
    return Diagnostic.unsupported(
            dialect
                + "'s "
                + label(name)
                + " with "
                + (table.named(name).stream().anyMatch(macro -> macro.takes(count))
                    ? "these arguments"
                    : count + (count == 1 ? " argument" : " arguments")))
        .toException();
  }

  private DurocException wrongTypes(String name, List<RelDataType> types) {
    return Diagnostic.unsupported(
            dialect
                + "'s "
                + label(name)
                + " of "
                + types.stream().map(TypeNames::of).collect(joining(" and ")))
        .fix("convert a value with `CAST(x AS type)`")
        .toException();
  }

  private static String label(String name) {
    return name.startsWith("_")
        ? "conversion to a " + Ascii.toLowerCase(name.substring(1))
        : "`" + name + "`";
  }

  /**
   * One use of a macro. It copies the body, with the position of the call, around the arguments.
   */
  private final class Instantiation {
    private final ListMultimap<String, SqlNode> values = ArrayListMultimap.create();
    private final SqlParserPos at;
    private final Function<SqlCall, SqlNode> calls;

    Instantiation(
        SqlMacro macro,
        List<SqlNode> arguments,
        SqlParserPos at,
        Function<SqlCall, SqlNode> calls) {
      this.at = at;
      this.calls = calls;
      for (int i = 0; i < arguments.size(); i++) {
        SqlMacro.Parameter parameter = macro.parameterOf(i);
        String conversion = parameter.conversion();
        SqlNode argument = arguments.get(i);
        values.put(
            parameter.name(),
            parameter.isWord() && argument instanceof SqlIdentifier word
                ? SqlLiteral.createCharString(word.toString(), at)
                : conversion == null ? argument : convert(conversion, argument));
      }
    }

    SqlNode of(SqlNode template) {
      if (template instanceof SqlNodeList list) {
        return new SqlNodeList(operands(list), at);
      } else if (template instanceof SqlIdentifier name) {
        return values.get(name.getSimple()).stream()
            .findFirst()
            .orElseGet(
                () ->
                    name.isStar()
                        ? SqlIdentifier.star(at)
                        : new SqlIdentifier(name.getSimple(), at));
      }
      if (!(template instanceof SqlCall call)) {
        return template.clone(at);
      }
      List<SqlNode> operands = operands(call.getOperandList());
      SqlOperator operator = call.getOperator();
      String name = operator.getName();
      if (name.startsWith("_")) {
        return Intrinsics.expand(name, operands, at, dialect, desugarer)
            .orElseGet(() -> expand(defines(name) ? name : name.substring(1), operands, at, calls));
      } else if (operator instanceof SqlUnresolvedFunction) {
        operator =
            new SqlUnresolvedFunction(
                new SqlIdentifier(name, at),
                null,
                null,
                null,
                null,
                SqlFunctionCategory.USER_DEFINED_FUNCTION);
      }
      return calls.apply(operator.createCall(call.getFunctionQuantifier(), at, operands));
    }

    /** A variadic parameter stands for all of its arguments. Only CASE has a missing operand. */
    @SuppressWarnings("NullAway")
    private List<SqlNode> operands(List<? extends @Nullable SqlNode> templates) {
      List<SqlNode> operands = new ArrayList<>();
      for (SqlNode template : templates) {
        if (template instanceof SqlIdentifier name && values.containsKey(name.getSimple())) {
          operands.addAll(values.get(name.getSimple()));
        } else {
          operands.add(template == null ? null : of(template));
        }
      }
      return operands;
    }
  }
}
