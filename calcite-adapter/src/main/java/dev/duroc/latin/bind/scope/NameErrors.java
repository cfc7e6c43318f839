package dev.duroc.latin.bind.scope;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.diagnostic.SpellingSuggester;
import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.latin.plan.BoundOperator;
import dev.duroc.latin.plan.BoundRelation;
import dev.duroc.latin.syntax.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Builds the errors for unknown, ambiguous and duplicate field names. */
public final class NameErrors {
  private static final int FIELDS_SHOWN = 12;

  private NameErrors() {}

  /**
   * Builds the error for a name that is not in {@code scope}, suggesting what was probably meant.
   */
  public static DurocException unknown(Scope scope, String name, Span span) {
    Expression definition = scope.defining().get(name);
    if (definition != null
        && !(definition instanceof Expression.Reference)
        && definition.span().end() <= span.start()) {
      return error(name, " in " + scope.label(), span)
          .because("this GENERATE is still defining it")
          .fix(
              "repeat `"
                  + definition.span().text()
                  + "` here, or use `"
                  + name
                  + "` in a second FOREACH")
          .toException();
    }
    Schema schema = scope.schema();
    BoundRelation origin = scope.relation().origin();
    if (schema != null && !scope.isNested() && origin.node() instanceof BoundOperator.Group group) {
      return afterGroup(name, span, scope, group, schema).toException();
    } else if (scope.environment().find(name) != null) {
      return error(name, "", span)
          .because("`" + name + "` is a whole relation, and an expression sees one row")
          .fix(
              name.equals(scope.relation().alias())
                  ? "to aggregate it, write `whole = GROUP " + name + " ALL;` and read `whole` here"
                  : "to aggregate it, GROUP it and read the groups; to use its one row, write `"
                      + name
                      + ".field`")
          .toException();
    }
    Diagnostic error = noField(name, span, schema, scope.label());
    return SpellingSuggester.closest(name, scope.locals().keySet())
        .map(local -> error.fix("did you mean `" + local + "`?"))
        .orElse(error)
        .toException();
  }

  private static Diagnostic afterGroup(
      String name, Span span, Scope scope, BoundOperator.Group group, Schema schema) {
    List<String> bags = schema.names().subList(1, schema.names().size());
    String holds =
        bags.stream()
            .map(bag -> "`" + bag + "`")
            .collect(joining(", ", bags.size() == 1 ? "the bag " : "the bags ", ""));
    Diagnostic error =
        error(name, "", span)
            .because(
                "after GROUP on line "
                    + scope.relation().origin().span().line()
                    + ", "
                    + scope.label()
                    + " has `group` and "
                    + holds);
    for (BoundOperator.Keyed input : group.inputs()) {
      Schema fields = input.input().schema();
      String alias = input.input().alias();
      String field = name.startsWith(alias + "::") ? name.substring(name.indexOf(':') + 2) : name;
      List<Integer> found = fields == null ? List.of() : fields.find(field);
      if (!found.isEmpty()) {
        if (input
            .keys()
            .contains(new BoundExpression.FieldAccess(input.input().row(), found.get(0)))) {
          return error.fix(
              "the key is called `group`: write `group"
                  + (group.composite() ? "." : " AS ")
                  + field
                  + "`");
        }
        return error.fix("it is inside the bag: write `" + alias + "." + field + "`");
      }
    }
    List<String> known =
        ImmutableList.<String>builder()
            .addAll(schema.names())
            .addAll(scope.locals().keySet())
            .build();
    return error.fix(
        SpellingSuggester.suggest(
            name,
            known,
            "a group's bag has the name of the relation that was grouped: `" + bags.get(0) + "`"));
  }

  static Diagnostic noField(String name, Span span, @Nullable Schema schema, String label) {
    if (schema == null) {
      return error(name, "", span)
          .because(label + " has no schema, so its fields have no names")
          .fix("use a position such as `$0`, or name the fields with `AS (" + name + ", ...)`");
    }
    List<String> names = new ArrayList<>(schema.names());
    schema.names().forEach(full -> names.add(full.substring(full.lastIndexOf(':') + 1)));
    return error(name, "", span)
        .because(label + " has " + list(schema))
        .fix(
            SpellingSuggester.suggest(
                name,
                names,
                followsEquality(span)
                    ? "for text, write `'" + name + "'`"
                    : "use one of those, or add the field where " + label + " is defined"));
  }

  private static boolean followsEquality(Span span) {
    String before = span.source().text().substring(span.wholeLine().start(), span.start()).strip();
    return before.endsWith("==") || before.endsWith("!=");
  }

  static DurocException noPosition(Expression.Position position, Schema schema, String label) {
    return Diagnostic.error(ErrorCode.UNKNOWN_FIELD, "no field at position $" + position.index())
        .at(position.span())
        .because(label + " has " + list(schema))
        .fix("positions count from 0, so the last is `$" + (schema.size() - 1) + "`")
        .toException();
  }

  public static DurocException ambiguous(
      String name, List<Integer> positions, Schema schema, String label, Span span) {
    boolean distinct =
        positions.stream().map(i -> schema.get(i).name()).distinct().count() == positions.size();
    return Diagnostic.error(
            ErrorCode.AMBIGUOUS_FIELD,
            "`"
                + name
                + "` could mean "
                + (positions.size() == 2 ? "two" : positions.size())
                + " fields of "
                + label)
        .at(span)
        .fix(
            positions.stream()
                .map(i -> "`" + (distinct ? schema.get(i).name() : "$" + i) + "`")
                .collect(joining(" or ", "write ", "")))
        .toException();
  }

  public static DurocException duplicate(String name, Span span) {
    return Diagnostic.error(ErrorCode.DUPLICATE_NAME, "two fields are called `" + name + "`")
        .at(span)
        .because("a cast, a conditional and a FLATTEN keep the name of their operand")
        .fix("give this one another name with `AS`")
        .toException();
  }

  /** Builds the runtime error for a relation that is used as a scalar but has several rows. */
  public static Diagnostic tooManyRows(
      Scope scope, String alias, NamedExpression field, Span span) {
    Schema here = scope.schema();
    String name = field.span().text();
    String fix = "reduce `" + alias + "` to one row first, or JOIN with it";
    if (here != null && !here.find(alias + "::" + name).isEmpty()) {
      fix = "a field that came through a join takes two colons: `" + alias + "::" + name + "`";
    } else if (here != null && !here.find(name).isEmpty()) {
      fix = "a field of the current row needs no relation before it: `" + name + "`";
    }
    return Diagnostic.error(
            ErrorCode.TOO_MANY_ROWS, "`" + alias + "` is used as a scalar, a single value")
        .at(span)
        .because("`" + span.text() + "` needs `" + alias + "` to have one row, and it has more")
        .fix(fix);
  }

  private static Diagnostic error(String name, String where, Span span) {
    return Diagnostic.error(ErrorCode.UNKNOWN_FIELD, "no field named `" + name + "`" + where)
        .at(span);
  }

  public static String list(Schema schema) {
    return IntStream.range(0, Math.min(schema.size(), FIELDS_SHOWN))
        .mapToObj(
            i ->
                requireNonNullElse(schema.get(i).name(), "$" + i)
                    + ":"
                    + schema.get(i).type().kind())
        .collect(
            joining(
                ", ",
                "",
                schema.size() > FIELDS_SHOWN
                    ? " and " + (schema.size() - FIELDS_SHOWN) + " more"
                    : ""));
  }
}
