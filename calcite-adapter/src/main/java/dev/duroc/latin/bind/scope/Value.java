package dev.duroc.latin.bind.scope;

import com.google.common.collect.Lists;
import dev.duroc.builtin.Shapes;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.Kind;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.plan.Term;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A term, with the name that its field would have and the place where it was written.
 *
 * @param spread whether it is a tuple of unknown width that stands for all its fields, as {@code *}
 *     and {@code $2..} do where there is no schema
 */
public record Value(Term term, @Nullable String name, Span span, boolean spread) {
  public Value(Term term, @Nullable String name, Span span) {
    this(term, name, span, false);
  }

  public static Value unnamed(Term term, Span span) {
    return new Value(term, null, span);
  }

  /** The field of a tuple at a position that is known to be valid. */
  public static Value fieldOf(Term tuple, int position, Span span) {
    Schema fields = tuple.type().fields();
    return new Value(
        new Term.Get(tuple, position), fields == null ? null : fields.get(position).name(), span);
  }

  /** Every field of a tuple, or where they are not known one value that spreads them. */
  public static List<Value> fieldsOf(Term tuple, Span span) {
    Schema fields = tuple.type().fields();
    return fields == null
        ? List.of(new Value(tuple, null, span, true))
        : IntStream.range(0, fields.size()).mapToObj(i -> fieldOf(tuple, i, span)).toList();
  }

  /** The tuple of some values. It has no schema if any of them spreads. */
  public static Term tuple(List<Value> values) {
    if (values.stream().noneMatch(Value::spread)) {
      return Term.tuple(Schema.of(Lists.transform(values, Value::field)), terms(values));
    }
    List<Term> parts =
        values.stream()
            .map(value -> value.spread ? value.term : Term.tuple(List.of(value.term)))
            .toList();
    return Term.apply(Shapes.CONCAT, PigType.TUPLE, parts);
  }

  public static List<Term> terms(List<Value> values) {
    return values.stream().map(Value::term).toList();
  }

  public PigType type() {
    return term.type();
  }

  public Kind kind() {
    return term.kind();
  }

  public Field field() {
    return new Field(name, type());
  }

  public Value with(Term other) {
    return new Value(other, name, span);
  }

  public Value named(@Nullable String other) {
    return new Value(term, other, span, spread);
  }

  public Value at(Span other) {
    return new Value(term, name, other, spread);
  }

  public boolean isNullLiteral() {
    return term instanceof Term.Constant constant && constant.value() == null;
  }

  /** The text that the user wrote, in backticks. */
  public String quoted() {
    return "`" + span.text().replaceAll("\\s+", " ") + "`";
  }
}
