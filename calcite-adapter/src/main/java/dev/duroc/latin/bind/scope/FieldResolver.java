package dev.duroc.latin.bind.scope;

import static dev.duroc.builtin.type.PigType.INT;

import dev.duroc.builtin.InternalFunctions;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.latin.syntax.Expression;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Resolves the fields of a tuple by name or by position. */
public final class FieldResolver {
  /** The prefix that Pig gives to the fields of a flattened unnamed bag. */
  public static final String NO_PREFIX = "null";

  /** The maximum number of fields in a range when no schema bounds it. */
  private static final int MAX_RANGE = 10_000;

  private FieldResolver() {}

  /**
   * Resolves a field name, if the tuple has it. Error messages refer to the tuple as {@code label}.
   */
  static Optional<NamedExpression> find(
      BoundExpression tuple, String name, String label, Span span) {
    Schema schema = tuple.type().fields();
    if (schema == null) {
      return Optional.empty();
    }
    // `group` is a keyword, so it is case-insensitive.
    List<Integer> found = schema.find(name.equalsIgnoreCase("group") ? "group" : name);
    if (found.isEmpty() && name.contains(NO_PREFIX + "::")) {
      found = schema.find(name.replace(NO_PREFIX + "::", ""));
    }
    if (found.size() > 1) {
      throw NameErrors.ambiguous(name, found, schema, label, span);
    }
    return found.stream()
        .findFirst()
        .map(position -> NamedExpression.fieldOf(tuple, position, span));
  }

  /** Resolves a field reference given by name or by position. */
  public static NamedExpression get(BoundExpression tuple, Expression column, String label) {
    Schema schema = tuple.type().fields();
    if (column instanceof Expression.Position position) {
      if (schema != null && position.index() >= schema.size()) {
        throw NameErrors.noPosition(position, schema, label);
      }
      return NamedExpression.fieldOf(tuple, position.index(), column.span());
    }
    String name = ((Expression.Reference) column).name();
    return find(tuple, name, label, column.span())
        .orElseThrow(() -> NameErrors.noField(name, column.span(), schema, label).toException());
  }

  public static int position(BoundExpression tuple, Expression column, String label) {
    return ((BoundExpression.FieldAccess) get(tuple, column, label).expression()).position();
  }

  public static List<NamedExpression> range(
      BoundExpression tuple, Expression.Range range, String label) {
    Schema schema = tuple.type().fields();
    int first = range.first() == null ? 0 : position(tuple, range.first(), label);
    int last;
    if (range.last() != null) {
      last = position(tuple, range.last(), label);
    } else if (schema != null) {
      last = schema.size() - 1;
    } else {
      return List.of(
          new NamedExpression(
              BoundExpression.apply(
                  InternalFunctions.TAIL,
                  PigType.TUPLE,
                  tuple,
                  new BoundExpression.Constant(first, INT)),
              null,
              range.span(),
              true));
    }
    if (first > last) {
      throw Diagnostic.error(ErrorCode.INVALID_STATEMENT, "this range runs backwards")
          .at(range.span())
          .because("it starts at $" + first + " and ends at $" + last)
          .fix("put the earlier field first")
          .toException();
    } else if (schema == null && last - first >= MAX_RANGE) {
      throw Diagnostic.error(ErrorCode.LIMIT_EXCEEDED, "this range has too many fields")
          .at(range.span())
          .because("the limit is " + MAX_RANGE)
          .fix("to take all the rest, write `$" + first + "..`")
          .toException();
    }
    return IntStream.range(0, last - first + 1)
        .mapToObj(i -> NamedExpression.fieldOf(tuple, first + i, range.span()))
        .toList();
  }
}
