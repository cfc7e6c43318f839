package dev.duroc.translate.sql;

import dev.duroc.algebra.Plugin;
import dev.duroc.algebra.Routine;
import dev.duroc.builtin.type.Kind;
import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.plan.Term;
import dev.duroc.translate.sql.query.Expr;
import dev.duroc.translate.sql.scalar.Calls;
import dev.duroc.translate.sql.scalar.Choices;
import dev.duroc.translate.sql.scalar.Conversions;
import dev.duroc.translate.sql.scalar.Operators;
import dev.duroc.translate.sql.scalar.Patterns;
import dev.duroc.translate.sql.scalar.Phrasing;
import dev.duroc.translate.sql.scalar.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** The fields of tuples, also of those whose width only the data tells. */
record Tuples(Scope scope) {
  /** The tuple that a routine makes, if its fields can be listed now. */
  Optional<Value> made(Term.Apply call) {
    List<Term> operands = call.operands();
    return switch (Scope.nameOf(call)) {
      case "TUPLE" -> Optional.of(new Value.Tuple(operands.stream().map(scope::value).toList()));
      case "CONCAT_TUPLES" -> {
        List<Value> parts = operands.stream().map(scope::value).toList();
        yield parts.size() == 1
            ? Optional.of(parts.get(0))
            : parts.stream().allMatch(Value.Tuple.class::isInstance)
                ? Optional.of(concatenated(parts))
                : Optional.empty();
      }
      case "TAIL" -> {
        int from = (Integer) Phrasing.constant(scope.expr(operands.get(1)), "a position");
        Value whole = scope.value(operands.get(0));
        Value.Ragged ragged = whole instanceof Value.Tuple tuple ? tuple.ragged() : null;
        yield Optional.of(
            new Value.Tuple(
                fields(whole).stream().skip(from).toList(),
                ragged == null ? null : new Value.Ragged(ragged.load(), ragged.start() - from)));
      }
      default -> Optional.empty();
    };
  }

  /** The fields of several tuples in one, as a JOIN has them. */
  Value.Tuple concatenated(List<Value> parts) {
    List<Value> all = new ArrayList<>();
    Value.Ragged last = null;
    for (Value part : parts) {
      if (last != null) {
        scope.relations().loads().requireWidth(last.load());
      }
      Value.Ragged ragged = part instanceof Value.Tuple tuple ? tuple.ragged() : null;
      last = ragged == null ? null : new Value.Ragged(ragged.load(), all.size() + ragged.start());
      all.addAll(fields(part));
    }
    return new Value.Tuple(all, last);
  }

  Value field(Value value, int position) {
    if (value instanceof Value.Lacking) {
      return value;
    } else if (value instanceof Value.Deferred deferred) {
      return new Tuples(scope.of(deferred)).field(deferred.term(), position);
    }
    List<Value> fields = fields(value);
    if (position < fields.size()) {
      return fields.get(position);
    } else if (value instanceof Value.Tuple tuple && tuple.ragged() != null) {
      scope.relations().loads().widen(tuple.ragged().load(), position - tuple.ragged().start() + 1);
    }
    return new Value.Single(Expr.nullOf(Kind.BYTEARRAY));
  }

  List<Value> fields(Value value) {
    if (value instanceof Value.Tuple tuple) {
      return tuple.fields();
    } else if (value instanceof Value.Deferred deferred && deferred.term().kind() == Kind.TUPLE) {
      Tuples inside = new Tuples(scope.of(deferred));
      return IntStream.range(0, inside.width(deferred.term()))
          .mapToObj(i -> inside.field(deferred.term(), i))
          .toList();
    } else if (value instanceof Value.Deferred deferred) {
      throw refusal(deferred.term());
    }
    throw Refusal.of(
            value instanceof Value.Lacking lacking
                ? lacking.what()
                : "this use of a bag or a bytearray")
        .toException();
  }

  Expr isNull(Term.Apply call) {
    List<Term> operands = call.operands();
    return switch (Scope.nameOf(call)) {
      case "REGEX_EXTRACT_ALL" ->
          Operators.isNotTrue(
              patterns()
                  .finds(scope.expr(operands.get(0)), scope.expr(operands.get(1)), isWhole(call)));
      case "STRSPLIT" -> Operators.isNull(scope.expr(operands.get(0)));
      default -> throw refusal(call);
    };
  }

  private int width(Term.Apply call) {
    Schema declared = call.type().fields();
    if (declared != null) {
      return declared.size();
    }
    return switch (Scope.nameOf(call)) {
      case "REGEX_EXTRACT_ALL" -> patterns().groups(scope.expr(call.operands().get(1)));
      case "CONCAT_TUPLES" ->
          call.operands().stream().mapToInt(part -> fields(scope.value(part)).size()).sum();
      default ->
          throw Refusal.of("a tuple whose width depends on the data")
              .at(call.operator() instanceof Routine routine ? routine.span() : Span.NOWHERE)
              .fix("name its fields: `FLATTEN(...) AS (a, b)`")
              .toException();
    };
  }

  private Value field(Term.Apply call, int position) {
    List<Term> operands = call.operands();
    return switch (Scope.nameOf(call)) {
      case "STRSPLIT" -> new Value.Single(patterns().piece(scope.exprs(operands), position));
      case "REGEX_EXTRACT_ALL" ->
          new Value.Single(
              patterns()
                  .extract(
                      scope.expr(operands.get(0)),
                      scope.expr(operands.get(1)),
                      position + 1,
                      isWhole(call)));
      case "CAST_TO_TUPLE" -> {
        Value whole = scope.value(operands.get(0));
        Expr own =
            new Conversions(scope.sql())
                .cast(field(whole, position).expr(), new Term.Get(call, position).kind());
        yield new Value.Single(ifAsWide(whole, call.type().fields(), own));
      }
      case "CONCAT_TUPLES" -> {
        List<Value> parts = operands.stream().map(scope::value).toList();
        List<Value> before = new ArrayList<>();
        for (int i = 0; i < parts.size() - 1 && before.size() <= position; i++) {
          before.addAll(fields(parts.get(i)));
        }
        yield position < before.size()
            ? before.get(position)
            : field(Util.last(parts), position - before.size());
      }
      default -> throw refusal(call);
    };
  }

  /** A tuple that is cast to a schema of another width is null. */
  private Expr ifAsWide(Value tuple, @Nullable Schema schema, Expr field) {
    if (schema == null) {
      return field;
    } else if (tuple instanceof Value.Deferred split
        && Scope.nameOf(split.term()).equals("STRSPLIT")) {
      Expr fits =
          Expr.test(
              "$0 IS NOT NULL AND $1 IS NULL",
              field(tuple, schema.size() - 1).expr(),
              field(tuple, schema.size()).expr());
      return Choices.of(List.of(fits, field), Expr.nullOf(field.kind()));
    }
    return fields(tuple).size() == schema.size() ? field : Expr.nullOf(field.kind());
  }

  static DurocException refusal(Term.Apply call) {
    if (call.operator() instanceof Routine routine
        && routine.bound().stream().anyMatch(Plugin.class::isInstance)) {
      return Refusal.ofCode(routine.getName()).at(routine.span()).toException();
    } else if (call.kind() == Kind.MAP
        || call.operands().stream().anyMatch(operand -> operand.kind() == Kind.MAP)) {
      return Refusal.of("a map")
          .fix("give each value that is needed a field of its own")
          .toException();
    } else if (call.operator() instanceof Routine routine && !routine.span().equals(Span.NOWHERE)) {
      return Refusal.of("`" + routine.getName() + "`").at(routine.span()).toException();
    }
    return Refusal.of("this use of " + call.kind().withArticle()).toException();
  }

  private static boolean isWhole(Term.Apply call) {
    return Calls.option((Routine) call.operator()).map(Boolean::parseBoolean).orElse(true);
  }

  private Patterns patterns() {
    return new Patterns(scope.sql());
  }
}
