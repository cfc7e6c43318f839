package dev.duroc.latin.bind.expression;

import dev.duroc.algebra.Routine;
import dev.duroc.builtin.Casts;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.Kind;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.latin.bind.scope.TypeErrors;
import dev.duroc.latin.bind.scope.Value;
import dev.duroc.latin.plan.Lineage;
import dev.duroc.latin.plan.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Writes out casts, and finds the type that two values meet in. */
public final class Coercion {
  private Coercion() {}

  /** The term as a value of {@code type}. The cast must be one that {@link Casts#allows}. */
  public static Term to(PigType type, Term term) {
    if (term.type().equals(type)) {
      return term;
    } else if (term instanceof Term.Constant constant) {
      Object value = constant.value();
      if (value == null) {
        return new Term.Constant(null, type);
      } else if (value instanceof Number && type.kind().isNumber()) {
        return new Term.Constant(Casts.toNumber(type.kind(), value), type);
      }
    }
    Schema fields = type.fields();
    if (fields != null
        && type.is(Kind.TUPLE)
        && term instanceof Term.Apply row
        && row.operator().equals(SqlStdOperatorTable.ROW)
        && row.operands().size() == fields.size()) {
      return Term.tuple(
          fields,
          IntStream.range(0, fields.size())
              .mapToObj(i -> to(fields.get(i).type(), row.operands().get(i)))
              .toList());
    }
    return Term.apply(routine(term, type), type, term);
  }

  /** Bytearrays are cast by the loader that they came from. */
  private static Routine routine(Term term, PigType type) {
    Routine plain = Casts.routine(term.type(), type);
    Lineage lineage = Lineage.of(term);
    if (plain.equals(Casts.RETYPE) || lineage.casters().isEmpty()) {
      return plain;
    } else if (lineage.text() || lineage.casters().size() > 1) {
      throw Diagnostic.error(
              ErrorCode.TYPE_MISMATCH,
              "cannot tell how to cast a bytearray to " + type.kind().withArticle())
          .because("it may come from any of several loaders, which write values differently")
          .fix("give the field its type in each LOAD, with AS")
          .toException();
    }
    return lineage.casters().values().asList().get(0).to().apply(type);
  }

  /**
   * The term as a value of a kind. A tuple, a bag or a map that already is one keeps its schema.
   */
  public static Term to(Kind kind, Term term) {
    return term.kind() == kind ? term : to(PigType.of(kind), term);
  }

  /** The cast that a user asked for. */
  static Value explicit(PigType type, Value value) {
    if (!Casts.allows(value.type(), type)) {
      throw TypeErrors.impossibleCast(value, type);
    }
    return value.with(to(type, value.term()));
  }

  /**
   * The type in which two meet: numbers widen, a bytearray takes the other's type, and tuples, bags
   * and maps meet field by field, under the names of the first.
   */
  public static Optional<PigType> common(PigType left, PigType right) {
    if (left.is(Kind.BYTEARRAY) || right.is(Kind.BYTEARRAY)) {
      return Optional.of(left.is(Kind.BYTEARRAY) ? right : left);
    } else if (left.kind().isNumber() && right.kind().isNumber()) {
      return Optional.of(left.kind().compareTo(right.kind()) >= 0 ? left : right);
    } else if (left.kind() != right.kind()) {
      return Optional.empty();
    }
    Schema first = left.contents();
    Schema second = right.contents();
    if (first == null || second == null) {
      return Optional.of(left);
    } else if (first.size() != second.size()) {
      return Optional.empty();
    }
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < first.size(); i++) {
      common(first.get(i).type(), second.get(i).type())
          .map(first.get(i)::withType)
          .ifPresent(fields::add);
    }
    return fields.size() == first.size()
        ? Optional.of(new PigType(left.kind(), Schema.of(fields)))
        : Optional.empty();
  }

  /** The type in which all the values meet. {@code clash} explains the first that cannot. */
  public static PigType common(List<Value> values, BiFunction<Value, Value, DurocException> clash) {
    Value typed = values.get(0);
    PigType type = typed.type();
    for (Value value : values) {
      Value other = typed;
      type = common(type, value.type()).orElseThrow(() -> clash.apply(other, value));
      typed = typed.kind() == Kind.BYTEARRAY ? value : typed;
    }
    return type;
  }
}
