package dev.duroc.translate.pig.expression;

import static dev.duroc.translate.pig.expression.PigCalls.choose;
import static dev.duroc.translate.pig.expression.PigCalls.compare;
import static dev.duroc.translate.pig.expression.PigCalls.integer;
import static dev.duroc.translate.pig.expression.PigCalls.size;
import static dev.duroc.translate.pig.expression.PigCalls.strictIn;
import static dev.duroc.translate.pig.expression.PigCalls.text;
import static dev.duroc.translate.pig.expression.PigCalls.unlessNull;

import com.google.common.collect.ImmutableList;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.sql.function.date.DateArithmetic;
import dev.duroc.sqltype.SqlValueParser;
import dev.duroc.value.Interval;
import dev.duroc.value.Timestamps;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Translates arrays, which are bags of one field. The bag of a split has no schema in Pig; its
 * elements are strings, and are never null.
 */
public final class ArrayTranslator {
  private static final int MAX_SERIES = 1000;
  private static final String NULLABLE = "element_or_null";
  private static final Pattern SINGLE_CHARACTER =
      Pattern.compile("(?:([^\\\\.^$]|\\\\[st.|$*+?])|\\[((?:[^\\\\\\[\\]^&-]|\\\\[st.])+)])\\+?");

  /** A text and the regular expression that splits it. */
  private record Split(PigExpression text, String regex, boolean emptyHasNoParts) {
    PigExpression by(String function, PigType type) {
      return PigExpression.call(function, type, text, PigCalls.text(regex), integer(-1));
    }

    /** A value computed from the parts, or another if there are none. */
    PigExpression orIfNone(PigExpression value, PigExpression otherwise) {
      return emptyHasNoParts
          ? choose(text.compare(Expression.Op.EQUAL, PigCalls.text("")), otherwise, value)
          : value;
    }
  }

  private ArrayTranslator() {}

  /** The type of a bag of values such as this one. */
  public static PigType bagOf(PigExpression element) {
    return PigType.bag(
        Schema.of(new Field(element.nullable() ? NULLABLE : "element", element.type())));
  }

  /** An element of a bag, which has been flattened into a field. */
  public static PigExpression elementOf(PigType bag, Expression field) {
    Schema fields = bag.fields();
    return fields == null
        ? PigExpression.of(field, PigType.CHARARRAY, false)
        : PigExpression.of(field, fields.get(0).type(), NULLABLE.equals(fields.get(0).name()));
  }

  /** Whether an array is a constant with no elements. */
  public static boolean isEmpty(RexNode array) {
    return "{}".equals(SqlCasts.constant(RexUtil.removeCast(array)));
  }

  /** The bag to flatten, which is TOKENIZE's if a split need not keep its empty parts. */
  public static PigExpression toFlatten(PigExpression bag, ScriptAnnotations annotations) {
    if (!(bag.expression() instanceof Expression.Call split
        && split.function().text().equals("STRSPLITTOBAG")
        && split.arguments().get(1) instanceof Expression.Literal regex)) {
      return bag;
    }
    String delimiters = delimiters(String.valueOf(regex.value()));
    if (delimiters == null || annotations.guards().needs(Guard.EMPTY_PARTS)) {
      annotations.note(
          "With -1, STRSPLITTOBAG keeps the empty parts, as SQL does. TOKENIZE would drop them.");
      return bag;
    }
    return PigExpression.of(
        Expression.call("TOKENIZE", split.arguments().get(0), Expression.literal(delimiters)),
        bagOf(text("")),
        false);
  }

  static Optional<PigExpression> translate(RexCall call, RexTranslator expressions) {
    if (!isArray(call) && call.getOperands().stream().noneMatch(ArrayTranslator::isArray)) {
      return Optional.empty();
    }
    RexNode first = call.getOperands().isEmpty() ? call : call.getOperands().get(0);
    String name = call.getOperator().getName();
    PigExpression translated =
        switch (name) {
          case "SPLIT", "REGEXP_SPLIT_TO_ARRAY", "STRING_TO_ARRAY" ->
              parts(split(call, expressions));
          case "ARRAY" -> bag(expressions.operands(call));
          case "GENERATE_SERIES" -> bag(series(call, expressions));
          case "CAST" -> keepsElements(call) ? expressions.operand(call, 0) : null;
          case "COALESCE" ->
              call.operandCount() == 2 && isEmpty(call.getOperands().get(1))
                  ? orEmpty(expressions.operand(call, 0))
                  : null;
          case "IS NULL" -> expressions.operand(call, 0).isNull();
          case "IS NOT NULL" -> expressions.operand(call, 0).isNotNull();
          case "ITEM" -> element(withoutCast(first), expressions.operand(call, 1), expressions);
          case "CARDINALITY" -> cardinality(withoutCast(first), expressions);
          case "ARRAY_LENGTH" ->
              RexTranslator.constant(call, 1, Number.class).intValue() == 1
                  ? length(withoutCast(first), expressions)
                  : null;
          case "ARRAY_CONTAINS" ->
              contains(
                  expressions.operand(call, 0),
                  expressions.operand(call, 1),
                  expressions.annotations());
          case "ANY" -> any(call, expressions);
          case "ARRAY_TO_STRING" ->
              call.operandCount() == 2
                  ? joined(first, expressions.operand(call, 1), expressions)
                  : null;
          case "CONCAT_WS" ->
              call.operandCount() == 2
                  ? joined(call.getOperands().get(1), expressions.operand(call, 0), expressions)
                  : null;
          default -> null;
        };
    if (translated == null) {
      throw RexTranslator.unsupported(name + (isArray(first) ? " of an array" : "")).toException();
    }
    return Optional.of(translated);
  }

  /** An aggregate's bag needs no test, since it is made NULL only by one. */
  private static PigExpression orEmpty(PigExpression bag) {
    if (bag.expression() instanceof Expression.Bincond choice
        && choice.condition() instanceof Expression.Not filled
        && filled.operand() instanceof Expression.Call test
        && test.function().text().equals("IsEmpty")) {
      return PigExpression.of(choice.then(), bag.type(), false);
    }
    return bag.nullable()
        ? PigExpression.choice(
            bag.isNotNull(),
            bag.notNull(),
            PigExpression.call("SUBTRACT", bag.type(), bag, bag).notNull())
        : bag;
  }

  private static boolean isArray(RexNode node) {
    return node.getType().getComponentType() != null;
  }

  private static boolean keepsElements(RexCall cast) {
    RelDataType from = cast.getOperands().get(0).getType().getComponentType();
    RelDataType to = cast.getType().getComponentType();
    return from != null
        && to != null
        && (SqlTypeUtil.equalSansNullability(from, to)
            || (SqlTypeUtil.isCharacter(from)
                && SqlTypeUtil.isCharacter(to)
                && to.getPrecision() < 0));
  }

  private static RexNode withoutCast(RexNode array) {
    return array instanceof RexCall cast && cast.isA(SqlKind.CAST) && keepsElements(cast)
        ? withoutCast(cast.getOperands().get(0))
        : array;
  }

  private static boolean isSplit(RexNode array) {
    return array instanceof RexCall call
        && call.getOperator().getName().matches("SPLIT|(REGEXP_SPLIT|STRING)_TO_ARRAY");
  }

  private static Split split(RexNode array, RexTranslator expressions) {
    RexCall call = (RexCall) array;
    PigExpression text = expressions.operand(call, 0);
    String name = call.getOperator().getName();
    if (name.equals("STRING_TO_ARRAY")) {
      String delimiter = RexTranslator.constant(call, 1, String.class);
      if (call.operandCount() > 2 || delimiter.isEmpty()) {
        throw RexTranslator.unsupported("this form of STRING_TO_ARRAY").toException();
      }
      return new Split(text, RegexFunctionTranslator.escape(delimiter), true);
    }
    JavaPattern pattern =
        JavaPattern.of(
            call, 1, name.equals("SPLIT") ? "j" : SearchFunctionTranslator.flags(call, 2));
    // SQL ignores an empty match at the end of the text, or right after another match.
    return new Split(
        text,
        pattern.mayBeEmpty() ? "(?!\\z)(?:" + pattern.regex() + ")(?!\\G)" : pattern.regex(),
        false);
  }

  private static PigExpression parts(Split split) {
    PigExpression none = PigExpression.call("STRSPLITTOBAG", PigType.BAG, text(","), text(","));
    return strictIn(split.orIfNone(split.by("STRSPLITTOBAG", PigType.BAG), none), split.text());
  }

  /** The characters at which a regular expression splits, if it splits at each of some. */
  private static @Nullable String delimiters(String regex) {
    Matcher single = SINGLE_CHARACTER.matcher(regex);
    if (!single.matches()) {
      return null;
    }
    String characters = StringUtils.firstNonEmpty(single.group(1), single.group(2));
    return characters.replace("\\s", " \t").replace("\\t", "\t").replace("\\", "");
  }

  private static @Nullable PigExpression bag(List<PigExpression> values) {
    if (values.isEmpty() || values.get(0).type().is(TypeKind.BAG)) {
      return null;
    }
    List<PigExpression> elements = NumericCoercion.toCommonType(values);
    PigExpression sample =
        elements.stream().filter(PigExpression::nullable).findFirst().orElse(elements.get(0));
    return PigExpression.call("TOBAG", bagOf(sample), elements.toArray(PigExpression[]::new))
        .notNull();
  }

  private static List<PigExpression> series(RexCall call, RexTranslator expressions) {
    List<PigExpression> values = new ArrayList<>();
    Object step = call.operandCount() == 3 ? RexTranslator.constant(call, 2, Object.class) : 1;
    if (step instanceof Interval interval) {
      int direction = interval.compareLength(Interval.ZERO);
      long last = timestamp(call, 1);
      for (long at = timestamp(call, 0);
          Long.compare(at, last) * direction <= 0 && values.size() <= MAX_SERIES;
          at = DateArithmetic.plus(at, interval)) {
        values.add(LiteralTranslator.datetime(at));
      }
    } else {
      BigDecimal increment = new BigDecimal(step.toString());
      BigDecimal last = new BigDecimal(RexTranslator.constant(call, 1, Object.class).toString());
      for (BigDecimal at = new BigDecimal(RexTranslator.constant(call, 0, Object.class).toString());
          at.compareTo(last) * increment.signum() <= 0 && values.size() <= MAX_SERIES;
          at = at.add(increment)) {
        values.add(LiteralTranslator.decimal(at));
      }
    }
    if (values.isEmpty() || values.size() > MAX_SERIES) {
      throw RexTranslator.unsupported("a series of no values, or of more than " + MAX_SERIES + ",")
          .because("Pig cannot count, so the script lists them")
          .toException();
    }
    expressions.annotations().note("Pig cannot count, so list the values of the series.");
    return values;
  }

  private static long timestamp(RexCall series, int index) {
    RexNode bound = series.getOperands().get(index);
    if (TypeFamily.of(bound.getType()) == TypeFamily.TIMESTAMPTZ) {
      bound = RexUtil.removeCast(bound);
    }
    Object value = ConstantFolder.valueOf(bound);
    if (value instanceof String text) {
      value = SqlValueParser.read(text, SqlTypeName.TIMESTAMP);
    }
    if (value == null || TypeFamily.of(bound.getType()) == TypeFamily.TIMESTAMPTZ) {
      throw RexTranslator.unsupported("GENERATE_SERIES with bounds that are not constants")
          .toException();
    }
    return value instanceof Integer date ? Timestamps.ofDate(date) : (Long) value;
  }

  private static @Nullable PigExpression element(
      RexNode array, PigExpression position, RexTranslator expressions) {
    Integer known = position.constant() instanceof Integer number ? number : null;
    if (array instanceof RexCall listed
        && listed.getOperator().getName().equals("ARRAY")
        && listed.operandCount() > 0) {
      List<PigExpression> elements = NumericCoercion.toCommonType(expressions.operands(listed));
      PigExpression chosen = PigExpression.nullOf(elements.get(0).type());
      for (int i = elements.size(); i > 0; i--) {
        chosen =
            known == null
                ? choose(compare(position, Expression.Op.EQUAL, i), elements.get(i - 1), chosen)
                : known == i ? elements.get(i - 1) : chosen;
      }
      return chosen;
    } else if (isSplit(array)) {
      Split split = split(array, expressions);
      PigExpression missing = PigExpression.nullOf(PigType.CHARARRAY);
      if (known != null) {
        return known < 1
            ? missing
            : split.orIfNone(
                field(split.by("STRSPLIT", PigType.TUPLE), known - 1, PigType.CHARARRAY), missing);
      } else if (split.regex().matches(".*[(|].*")) {
        return null;
      }
      PigExpression part =
          SearchFunctionTranslator.part(
              split.text(),
              split.regex(),
              position,
              "(?>.*?" + split.regex() + ")",
              /* mayLack= */ true);
      return split.orIfNone(
          choose(compare(position, Expression.Op.GREATER, 0), part, missing), missing);
    }
    PigExpression bag = expressions.translate(array);
    if (known == null || known < 1) {
      return null;
    }
    PigType type = elementOf(bag.type(), bag.value()).type();
    // BagToTuple needs a bag with a schema.
    PigExpression typed = bag.type().fields() == null ? bag.cast(bagOf(text(""))) : bag;
    return field(PigExpression.call("BagToTuple", PigType.TUPLE, typed), known - 1, type);
  }

  private static PigExpression field(PigExpression tuple, int position, PigType type) {
    Expression field =
        new Expression.Projection(
            Span.NOWHERE,
            tuple.value(),
            ImmutableList.of(new Expression.Position(Span.NOWHERE, position)));
    return PigExpression.of(new Expression.Cast(Span.NOWHERE, type, field), type, true);
  }

  private static PigExpression cardinality(RexNode array, RexTranslator expressions) {
    if (!isSplit(array)) {
      return size(expressions.translate(array));
    }
    Split split = split(array, expressions);
    return strictIn(
        split.orIfNone(size(split.by("STRSPLIT", PigType.TUPLE)), integer(0)), split.text());
  }

  private static PigExpression length(RexNode array, RexTranslator expressions) {
    PigExpression none = PigExpression.nullOf(PigType.LONG);
    if (isSplit(array)) {
      Split split = split(array, expressions);
      return split.orIfNone(size(split.by("STRSPLIT", PigType.TUPLE)), none);
    }
    PigExpression size = cardinality(array, expressions);
    return choose(compare(size, Expression.Op.EQUAL, 0), none, size);
  }

  private static @Nullable PigExpression contains(
      PigExpression bag, PigExpression value, ScriptAnnotations annotations) {
    PigType type = elementOf(bag.type(), bag.value()).type();
    // SUBTRACT goes by Java's equality, which tells 1.5 from 1.50 and an int from a long.
    if (!(value.type().equals(type)
            && (type.equals(PigType.CHARARRAY) || NumericCoercion.isInteger(value)))
        && !(type.equals(PigType.LONG) && value.type().equals(PigType.INT))) {
      return null;
    }
    annotations.note(
        "A bag contains a value if nothing is left of the value when the bag is subtracted from it.");
    PigExpression sought =
        PigExpression.call("TOBAG", PigType.BAG, NumericCoercion.coerce(type, value));
    PigExpression found =
        PigExpression.call(
            "IsEmpty", PigType.BOOLEAN, PigExpression.call("SUBTRACT", PigType.BAG, sought, bag));
    return unlessNull(found, bag, value);
  }

  private static @Nullable PigExpression any(RexCall call, RexTranslator expressions) {
    SqlKind comparison = SqlKind.valueOf(RexTranslator.constant(call, 2, String.class));
    PigExpression value = expressions.exactly().operand(call, 0);
    if (withoutCast(call.getOperands().get(1)) instanceof RexCall listed
        && listed.getOperator().getName().equals("ARRAY")) {
      Expression.Op op = PredicateTranslator.operatorOf(comparison);
      return expressions.operands(listed).stream()
          .map(element -> PredicateTranslator.compare(value, op, element))
          .reduce(PigExpression.FALSE, PigExpression::or);
    }
    PigExpression bag = expressions.operand(call, 1);
    return comparison == SqlKind.EQUALS && !elementOf(bag.type(), bag.value()).nullable()
        ? contains(bag, value, expressions.annotations())
        : null;
  }

  /** BagToString would write a NULL as a word, and lose the empty parts at the start of a split. */
  private static @Nullable PigExpression joined(
      RexNode array, PigExpression separator, RexTranslator expressions) {
    RexNode elements = RexUtil.removeCast(array);
    if (isSplit(elements) && separator.constant() instanceof String between) {
      Split split = split(elements, expressions);
      return RegexFunctionTranslator.replace(split.text(), split.regex(), between);
    }
    PigExpression bag = expressions.translate(isArray(elements) ? elements : array);
    PigExpression element = elementOf(bag.type(), bag.value());
    boolean printsAlike =
        element.type().equals(PigType.CHARARRAY) || NumericCoercion.isInteger(element);
    if (element.nullable()) {
      throw RexTranslator.unsupported("joining the elements of an array that may hold NULL")
          .fix("use STRING_AGG, or COLLECT_LIST in place of ARRAY_AGG")
          .toException();
    }
    return printsAlike && bag.type().fields() != null && separator.constant() != null
        ? PigExpression.call("BagToString", PigType.CHARARRAY, bag, separator)
        : null;
  }
}
