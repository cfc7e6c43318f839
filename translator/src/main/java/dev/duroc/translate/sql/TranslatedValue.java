package dev.duroc.translate.sql;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.latin.plan.BoundRelation;
import dev.duroc.translate.sql.query.Expr;
import dev.duroc.translate.sql.query.FromItem;
import dev.duroc.translate.sql.scalar.TranslationErrors;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What stands for a value of Pig's in one SELECT. */
sealed interface TranslatedValue {
  /** The same value, with something else in the place of each expression in it. */
  TranslatedValue map(Function<Expr, TranslatedValue> change);

  /** The same value, as a mention of its table shows it. */
  default TranslatedValue in(FromItem source) {
    return map(expr -> new Single(source.adopt(expr)));
  }

  /** The expression of a value that is no tuple, bag or map. */
  default Expr expr() {
    if (this instanceof Single single) {
      return single.value();
    }
    throw TranslationErrors.of(
            this instanceof Lacking lacking
                ? lacking.what()
                : "this use of a tuple, a bag or a map")
        .toException();
  }

  /** One column. */
  record Single(Expr value) implements TranslatedValue {
    @Override
    public TranslatedValue map(Function<Expr, TranslatedValue> change) {
      return change.apply(value);
    }
  }

  /**
   * A tuple whose fields are known.
   *
   * @param ragged if its last fields come from a LOAD with no schema, which may need more columns
   */
  record Tuple(List<TranslatedValue> fields, @Nullable Ragged ragged) implements TranslatedValue {
    Tuple(List<? extends TranslatedValue> fields) {
      this(List.copyOf(fields), null);
    }

    @Override
    public TranslatedValue map(Function<Expr, TranslatedValue> change) {
      return new Tuple(fields.stream().map(field -> field.map(change)).toList(), ragged);
    }
  }

  /** A LOAD with no schema, and the position in a tuple that its first field has. */
  record Ragged(BoundRelation load, int start) {}

  /** The bag of one input of a GROUP: those of its rows whose keys equal {@code link}. */
  record Grouped(GroupTranslator grouping, int input, List<Expr> link) implements TranslatedValue {
    @Override
    public TranslatedValue map(Function<Expr, TranslatedValue> change) {
      List<TranslatedValue> changed = link.stream().map(change).toList();
      return changed.stream()
          .filter(Lacking.class::isInstance)
          .findFirst()
          .orElseGet(
              () ->
                  new Grouped(
                      grouping, input, changed.stream().map(TranslatedValue::expr).toList()));
    }
  }

  /** A bag, a map or an open tuple that is yet to be worked out, with the rows that it reads. */
  record Deferred(BoundExpression.Apply term, Map<BoundExpression.Row, TranslatedValue> rows)
      implements TranslatedValue {
    @Override
    public TranslatedValue map(Function<Expr, TranslatedValue> change) {
      return new Deferred(
          term, ImmutableMap.copyOf(Maps.transformValues(rows, row -> row.map(change))));
    }
  }

  /** What SQL cannot give. That is an error only if something reads it. */
  record Lacking(String what) implements TranslatedValue {
    @Override
    public TranslatedValue map(Function<Expr, TranslatedValue> change) {
      return this;
    }
  }
}
